cmake_minimum_required(VERSION 3.21)

file(STRINGS include/farfell/context.h version_line REGEX "define FFL_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(farfell VERSION ${version} LANGUAGES C
        DESCRIPTION "Endless eroded terrain, from a seed to a mesh")

option(FARFELL_THREADS "Use threads" ON)
option(FARFELL_SHARED "Build shared libraries beside the static ones" ${PROJECT_IS_TOP_LEVEL})
option(FARFELL_IO "Build libfarfell_io and the programs" ${PROJECT_IS_TOP_LEVEL})
option(FARFELL_TESTS "Build tests, examples and benchmarks" OFF)
option(FARFELL_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

include(GNUInstallDirs)
include(cmake/Targets.cmake)

add_subdirectory(src)
if(FARFELL_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
