add_executable(example_chunk chunk.c)
farfell_configure(example_chunk)
target_link_libraries(example_chunk PRIVATE farfell::core)
add_test(NAME examples/chunk COMMAND example_chunk)
set_tests_properties(examples/chunk PROPERTIES
  PASS_REGULAR_EXPRESSION "^The chunk is 128 m wide, and its first vertex is -?[0-9.]+ m high.\n$")

if(FARFELL_IO)
  add_subdirectory(raylib)
endif()
