# The golden program for a platform that has no cmocka. It takes in Farfell as a game's build would.
cmake_minimum_required(VERSION 3.21)
project(golden C)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}) # so that Windows finds the DLL
add_subdirectory(../../.. farfell)

add_executable(golden ../main.c ../scenes.c ../../support/support.c)
farfell_configure(golden)
target_include_directories(golden PRIVATE . ../..)
target_link_libraries(golden PRIVATE $<IF:$<BOOL:${FARFELL_SHARED}>,farfell::core_shared,farfell::core> m)
add_dependencies(golden farfell)
