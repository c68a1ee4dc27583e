# The program includes none of today's headers. Where there are no shared libraries it runs all the
# same, so that a sanitizer sees any access past the end of its structs.
add_executable(test_abi_frozen_program frozen_program.c)
farfell_configure(test_abi_frozen_program)
target_link_libraries(test_abi_frozen_program PRIVATE
  $<IF:$<BOOL:${FARFELL_SHARED}>,farfell::io_shared,farfell::io> PkgConfig::CMOCKA m)
add_test(NAME abi/frozen_program COMMAND sh -c "rm -rf written && mkdir written && cd written && exec \"$0\""
  $<TARGET_FILE:test_abi_frozen_program>)

add_test(NAME abi/breaches COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/breaches.py)
if(NOT FARFELL_SHARED)
  farfell_skip(abi/pins "it reads what the shared libraries export, and they are not built")
  return()
endif()

add_executable(abi_tables tables.c)
farfell_configure(abi_tables)
target_link_libraries(abi_tables PRIVATE farfell::io_shared)

set(pins Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/pins.py)
add_test(NAME abi/pins COMMAND ${pins} check ${PROJECT_BINARY_DIR})
foreach(action IN ITEMS renew reset)
  add_custom_target(${action}_pins COMMAND ${pins} ${action} ${PROJECT_BINARY_DIR})
  add_dependencies(${action}_pins abi_tables farfell_cli)
endforeach()
