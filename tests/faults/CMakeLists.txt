# These fork, and stand in for parts of glibc.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

farfell_test(faults/limits)
farfell_test(faults/core SOURCES core_calls.c sites.c)
foreach(name cache reading writing)
  farfell_test(faults/${name} SOURCES sites.c traps.c
    LIBRARIES farfell::io -Wl,--wrap=write,--wrap=pwrite64,--wrap=linkat,--wrap=mkdir,--wrap=fsync)
endforeach()
farfell_test(faults/replacing LIBRARIES farfell::io
  -Wl,--wrap=open64,--wrap=write,--wrap=pwrite64,--wrap=fsync,--wrap=linkat,--wrap=rename,--wrap=unlink)
