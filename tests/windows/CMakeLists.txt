# The golden programs on the DLLs, and a helper. run.py runs them under Wine, with the command's tests.
function(farfell_windows_test name library)
  add_executable(${name} ${ARGN})
  farfell_configure(${name})
  target_include_directories(${name} PRIVATE .. ../golden/cross)
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

farfell_windows_test(test_golden farfell::core_shared ../golden/main.c ../golden/scenes.c ../support/support.c)
farfell_windows_test(test_golden_recipes farfell::io_shared ../golden/recipes.c ../support/support.c)
farfell_windows_test(hold_file "" hold_file_windows.c)
