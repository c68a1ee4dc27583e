add_executable(farfell-bench
  fastnoise.c
  grid_mesh.c
  harness.c
  main.c
  noise.c
  surface.c
  $<TARGET_OBJECTS:bench_yardstick>
)
farfell_configure(farfell-bench)
target_compile_definitions(farfell-bench PRIVATE _DEFAULT_SOURCE)
target_link_libraries(farfell-bench PRIVATE farfell::core ${CMAKE_DL_LIBS} m)

# The yardstick gets the flags that suit it best, not ours.
add_library(bench_yardstick OBJECT yardstick.c)
target_compile_options(bench_yardstick PRIVATE -O3 -march=native)
target_link_libraries(bench_yardstick PRIVATE farfell::core)
