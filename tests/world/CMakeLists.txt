foreach(name earthworks features footprint nodes random_recipes recipe stamp window)
  farfell_test(world/${name})
endforeach()
foreach(name heightmap memory sample)
  farfell_test(world/${name} THREADED)
endforeach()

# The golden test covers the surface layers on several threads.
farfell_test(world/surface/layers)
foreach(name automaton scatter strata)
  farfell_test(world/surface/${name} THREADED)
endforeach()
farfell_test(world/water SOURCES ../erosion/survey.c)
