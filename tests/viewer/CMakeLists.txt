add_test(NAME viewer/shaders COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/shaders.py)
set_tests_properties(viewer/shaders PROPERTIES SKIP_RETURN_CODE 77)

foreach(name drape options saving screenshots tools window)
  if(NOT TARGET farfell-view)
    farfell_skip(viewer/${name} "the viewer is not built")
    continue()
  endif()
  add_test(NAME viewer/${name}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py $<TARGET_FILE:farfell-view>)
  # Mesa and X keep memory to the end, from libraries that are unloaded before a leak check could name them.
  set_tests_properties(viewer/${name} PROPERTIES
    SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endforeach()

foreach(name close_up digging jump)
  if(TARGET farfell-view)
    farfell_test(viewer/${name} LIBRARIES farfell_viewer)
    set_tests_properties(viewer/${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
  else()
    farfell_skip(viewer/${name} "the viewer is not built")
  endif()
endforeach()
