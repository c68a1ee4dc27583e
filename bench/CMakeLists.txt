file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/yardstick\\.c$")
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  list(FILTER sources EXCLUDE REGEX "/serial\\.c$")
endif()
add_executable(farfell-bench ${sources} $<TARGET_OBJECTS:bench_yardstick>)
farfell_configure(farfell-bench)
target_compile_definitions(farfell-bench PRIVATE _DEFAULT_SOURCE)
set_target_properties(farfell-bench PROPERTIES ENABLE_EXPORTS ON) # see raylib.c
if(CMAKE_SYSTEM_NAME STREQUAL Linux) # see serial.c
  target_link_options(farfell-bench PRIVATE LINKER:--wrap=ffl_parallel_for,--wrap=ffl_parallel_gets,--wrap=ffl_cache_get)
endif()
find_package(PNG REQUIRED)
if(NOT TARGET farfell_scenery)
  add_subdirectory(${PROJECT_SOURCE_DIR}/src/scenery scenery)
endif()
target_link_libraries(farfell-bench PRIVATE farfell_request farfell_scenery PNG::PNG ${CMAKE_DL_LIBS} m)

# The yardstick gets the flags that suit it best, not ours.
add_library(bench_yardstick OBJECT yardstick.c)
target_compile_options(bench_yardstick PRIVATE -O3 -march=native)
target_link_libraries(bench_yardstick PRIVATE farfell::core)

# Some jobs are timed as whole processes.
add_dependencies(farfell-bench farfell_cli)
target_compile_definitions(farfell-bench PRIVATE
  FARFELL_PROGRAM="$<TARGET_FILE:farfell_cli>" BENCH_DATA="${PROJECT_SOURCE_DIR}/../shared/data/bench")
set_property(SOURCE stream_power.c APPEND PROPERTY COMPILE_DEFINITIONS
  BENCH_LANDLAB_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/landlab_solve.py")
set_property(SOURCE export.c APPEND PROPERTY COMPILE_DEFINITIONS _XOPEN_SOURCE=700)

if(FARFELL_TESTS)
  add_executable(test_bench_report ../tests/bench/report.c report.c)
  farfell_configure(test_bench_report)
  target_compile_definitions(test_bench_report PRIVATE _DEFAULT_SOURCE)
  target_include_directories(test_bench_report PRIVATE .)
  target_link_libraries(test_bench_report PRIVATE test_support)
  add_test(NAME bench/report COMMAND test_bench_report)
endif()
