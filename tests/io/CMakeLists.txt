foreach(name library edits features random_edits)
  farfell_test(text/${name} LIBRARIES farfell::text)
endforeach()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  farfell_test(text/no_memory LIBRARIES farfell::text -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc)
endif()
farfell_test(io/recipe LIBRARIES farfell::io)
farfell_test(io/typed LIBRARIES farfell::io)
farfell_test(io/write LIBRARIES farfell::io)

# A locale with a decimal comma, made here so that the system need not have one.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
file(MAKE_DIRECTORY ${locales})
add_custom_command(OUTPUT ${locales}/de_DE/LC_NUMERIC
  COMMAND localedef --no-archive -i de_DE -f ISO-8859-1 ${locales}/de_DE VERBATIM)
target_sources(test_io_recipe PRIVATE ${locales}/de_DE/LC_NUMERIC)
target_compile_definitions(test_io_recipe PRIVATE LOCALE_FOLDER="${locales}")
add_dependencies(test_io_typed test_io_recipe)
target_compile_definitions(test_io_typed PRIVATE LOCALE_FOLDER="${locales}")
