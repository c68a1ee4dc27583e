foreach(name continents carving coasts costs drainage landforms processes sinks tiling)
  farfell_test(erosion/${name} SOURCES survey.c)
endforeach()
farfell_test(erosion/solving THREADED SOURCES survey.c)
