foreach(name earthworks main_line road_bed route valleys)
  farfell_test(rail/${name} SOURCES surveyor.c)
endforeach()
farfell_test(rail/order THREADED SOURCES surveyor.c)
farfell_test(rail/road_lines THREADED SOURCES surveyor.c)
farfell_test(rail/track)
farfell_test(rail/train THREADED)

foreach(create ffl_recipe_create ffl_recipe_create_lean)
  add_executable(test_${create} embedder.c)
  farfell_configure(test_${create})
  target_compile_definitions(test_${create} PRIVATE CREATE=${create})
  target_link_libraries(test_${create} PRIVATE farfell::core)
endforeach()
add_test(NAME rail/linking COMMAND_EXPAND_LISTS
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/linking.py ${CMAKE_NM}
    $<TARGET_FILE:test_ffl_recipe_create> $<TARGET_FILE:test_ffl_recipe_create_lean> $<TARGET_OBJECTS:farfell_objects>)
