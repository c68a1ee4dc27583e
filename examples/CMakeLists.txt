add_executable(example_chunk chunk.c)
farfell_configure(example_chunk)
target_link_libraries(example_chunk PRIVATE farfell::core)
add_test(NAME examples/chunk COMMAND example_chunk)
set_tests_properties(examples/chunk PROPERTIES
  PASS_REGULAR_EXPRESSION "^The chunk is 128 m wide, and its first vertex is -?[0-9.]+ m high.\n$")

add_executable(example_dig dig.c)
farfell_configure(example_dig)
target_link_libraries(example_dig PRIVATE farfell::core)
add_test(NAME examples/dig COMMAND example_dig)
set_tests_properties(examples/dig PROPERTIES PASS_REGULAR_EXPRESSION
  "^Dug: [^0-9]* 17.5 m high, and 1 chunk.*Undone: [^0-9]* 20.0 m high, and 1 chunk.*Loaded: [^0-9]* 17.5 m high, and 1 chunk")

if(FARFELL_IO)
  add_subdirectory(raylib)
endif()
