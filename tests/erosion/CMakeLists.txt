foreach(name continents carving coasts costs drainage landforms processes sinks tiling underfoot)
  farfell_test(erosion/${name} SOURCES survey.c)
endforeach()
farfell_test(erosion/solving THREADED SOURCES survey.c)
farfell_test(erosion/steps THREADED)
farfell_test(erosion/frost)
farfell_test(erosion/incision)
# So that it can pick each set of kernels that the library has.
target_compile_definitions(test_erosion_incision PRIVATE
  $<FILTER:$<TARGET_PROPERTY:farfell_objects,COMPILE_DEFINITIONS>,INCLUDE,^FFL_HAVE_>)
