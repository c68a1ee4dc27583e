# The command line, end to end. validate.mjs needs "npm ci" in this folder, which scripts/test runs.
file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py)
list(TRANSFORM names REPLACE "\\.py$" "")
list(REMOVE_ITEM names codecs_by_hand harness source_options)
if(CMAKE_C_FLAGS MATCHES "sanitize") # the sanitizers cannot start under a cap on memory
  list(REMOVE_ITEM names limits)
endif()
foreach(name IN LISTS names)
  add_test(NAME cli/${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
  set_tests_properties(cli/${name} PROPERTIES
    ENVIRONMENT FARFELL=$<TARGET_FILE:farfell_cli> SKIP_RETURN_CODE 77 TIMEOUT 600
    SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=") # what ran passed, but not all of it ran
endforeach()
