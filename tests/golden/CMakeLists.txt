add_executable(test_golden main.c scenes.c)
farfell_configure(test_golden)
target_link_libraries(test_golden PRIVATE test_support)
add_dependencies(threaded_tests test_golden)
add_test(NAME golden/native COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare.sh $<TARGET_FILE:test_golden>)
set_tests_properties(golden/native PROPERTIES LABELS threaded TIMEOUT 600)

add_custom_target(renew_golden
  COMMAND test_golden > ${CMAKE_CURRENT_BINARY_DIR}/hashes.txt
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_BINARY_DIR}/hashes.txt ${CMAKE_CURRENT_SOURCE_DIR})

# Each builds the core afresh, so they run only under `ctest -C full`.
foreach(platform IN ITEMS neon wasm no-threads)
  add_test(NAME golden/${platform} CONFIGURATIONS full
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cross/run.sh ${platform} ${CMAKE_CURRENT_BINARY_DIR}/${platform})
  set_tests_properties(golden/${platform} PROPERTIES COST 100 TIMEOUT 900)
endforeach()
