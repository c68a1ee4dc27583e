# A project outside Farfell's build that uses each installed library.
cmake_minimum_required(VERSION 3.21)
project(consumer C)
find_package(farfell 1.0 REQUIRED)

foreach(form IN ITEMS "" _shared)
  add_executable(core${form} ../../../examples/chunk.c)
  target_link_libraries(core${form} PRIVATE farfell::core${form})
  add_executable(text${form} preset.c)
  target_link_libraries(text${form} PRIVATE farfell::text${form})
  add_executable(io${form} picture.c)
  target_link_libraries(io${form} PRIVATE farfell::io${form})
endforeach()
