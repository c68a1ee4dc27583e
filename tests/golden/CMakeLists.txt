add_custom_target(renew_golden)

# Holds what the command prints to a file of hashes, which the target renew_golden writes again.
function(farfell_golden name hashes program)
  set(command $<TARGET_FILE:${program}> ${ARGN})
  add_test(NAME golden/${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare.sh ${CMAKE_CURRENT_SOURCE_DIR}/${hashes} ${command})
  set_tests_properties(golden/${name} PROPERTIES TIMEOUT 600)
  add_custom_command(TARGET renew_golden POST_BUILD
    COMMAND ${command} > ${name}.txt
    COMMAND ${CMAKE_COMMAND} -E copy ${name}.txt ${CMAKE_CURRENT_SOURCE_DIR}/${hashes})
  add_dependencies(renew_golden ${program})
endfunction()

add_executable(test_golden main.c scenes.c)
farfell_configure(test_golden)
target_link_libraries(test_golden PRIVATE test_support)
if(CMAKE_C_FLAGS MATCHES "sanitize=thread")
  set(once --once) # the pass on many threads
endif()
farfell_golden(native hashes.txt test_golden ${once})
add_dependencies(threaded_tests test_golden)
set_tests_properties(golden/native PROPERTIES LABELS threaded)

if(FARFELL_IO)
  add_executable(test_golden_recipes recipes.c)
  farfell_configure(test_golden_recipes)
  target_link_libraries(test_golden_recipes PRIVATE farfell::io test_support)
  file(GLOB recipes CONFIGURE_DEPENDS recipes/*.yaml recipes/*.png recipes/*.r16 recipes/*.r32)
  farfell_golden(recipes recipes/hashes.txt test_golden_recipes ${recipes})

  add_executable(test_golden_presets presets.c ../erosion/survey.c)
  farfell_configure(test_golden_presets)
  target_link_libraries(test_golden_presets PRIVATE farfell::io test_support)
  farfell_golden(presets presets.txt test_golden_presets)
endif()

if(NOT CMAKE_C_FLAGS MATCHES "sanitize")
  add_test(NAME golden/imports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/imports.sh $<TARGET_FILE:farfell>)
endif()
