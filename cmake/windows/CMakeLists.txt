# Static libraries for Windows, from whichever sources scripts/windows-packages has fetched. Their own
# build files would take longer to configure than these take to compile.
cmake_minimum_required(VERSION 3.21)
project(windows_packages C CXX)

set(CMAKE_INSTALL_PREFIX ${FARFELL_WINDOWS_PACKAGES})
set(CMAKE_C_FLAGS "-O2 -w")
set(CMAKE_CXX_FLAGS "-O2 -w -fno-exceptions")
# MinGW's printf and strtod round exactly, as those of Linux do.
add_compile_definitions(NDEBUG __USE_MINGW_ANSI_STDIO=1)
set(made ${PROJECT_BINARY_DIR}/made)
include_directories(${made})

# describe(<name> <version> <cflags> <libs>) writes the pkg-config file.
function(describe name version cflags libs)
  file(CONFIGURE OUTPUT ${name}.pc @ONLY CONTENT [[
includedir=${pcfiledir}/../../include
Name: @name@
Description: For Windows
Version: @version@
Cflags: -I${includedir} @cflags@
Libs: -L${pcfiledir}/.. @libs@
]])
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

function(add_licence name path)
  file(REAL_PATH ${path} path)
  install(FILES ${path} DESTINATION licences RENAME ${name}.txt)
endfunction()

# Sets `from` to the folder of a source package, or to nothing if it was not fetched.
macro(find_source name)
  file(GLOB from ${FARFELL_WINDOWS_PACKAGES}/sources/${name})
  if(EXISTS ${from}/debian/copyright)
    add_licence(${name} ${from}/debian/copyright)
  endif()
endmacro()

# build(<library> SOURCES <glob>... [EXCEPT <regex>] HEADERS <glob>... [IN <folder>] [FLAGS <flag>...])
function(build library)
  cmake_parse_arguments(PARSE_ARGV 1 its "" "EXCEPT;IN" "SOURCES;HEADERS;FLAGS")
  file(GLOB sources ${its_SOURCES})
  file(GLOB headers ${its_HEADERS})
  if(its_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "${its_EXCEPT}")
  endif()
  add_library(${library} STATIC ${sources})
  target_compile_options(${library} PRIVATE ${its_FLAGS})
  install(TARGETS ${library})
  install(FILES ${headers} DESTINATION include/${its_IN})
endfunction()

add_licence(mingw-w64 /usr/share/doc/mingw-w64-common/copyright)

find_source(libyaml)
if(from)
  build(yaml SOURCES ${from}/src/*.c HEADERS ${from}/include/yaml.h FLAGS -I${from}/include
    -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=2 -DYAML_VERSION_PATCH=5 -DYAML_VERSION_STRING="0.2.5")
  describe(yaml-0.1 0.2.5 "" -lyaml)
endif()

include(files.cmake)
include(viewer.cmake)
