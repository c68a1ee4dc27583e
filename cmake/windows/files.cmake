# What libfarfell_io needs.

find_source(libpng1.6)
if(NOT from)
  return()
endif()
configure_file(${from}/scripts/pnglibconf.h.prebuilt ${made}/pnglibconf.h COPYONLY)
build(png SOURCES ${from}/png*.c EXCEPT pngtest HEADERS ${from}/png.h ${from}/pngconf.h ${made}/pnglibconf.h)
describe(libpng 1.6 "" "-lpng -lz")

# Debian has this one ready for MinGW.
install(FILES /usr/x86_64-w64-mingw32/lib/libz.a DESTINATION lib)
add_licence(zlib /usr/share/doc/libz-mingw-w64/copyright)
describe(zlib 1 "" -lz)

find_source(libdeflate)
build(deflate SOURCES ${from}/lib/*.c ${from}/lib/x86/*.c HEADERS ${from}/libdeflate.h FLAGS -I${from})
describe(libdeflate 1 "" -ldeflate)

find_source(jansson)
set(json_inline inline)
foreach(feature IN ITEMS long_long localeconv atomic_builtins sync_builtins)
  set(json_have_${feature} 1)
endforeach()
configure_file(${from}/src/jansson_config.h.in ${made}/jansson_config.h)
# It would print with Microsoft's _snprintf, which rounds a tie the other way.
file(CONFIGURE OUTPUT ${made}/jansson_private_config.h CONTENT [[
#include <stdio.h>
#define _snprintf snprintf
#define _vsnprintf vsnprintf
#define INITIAL_HASHTABLE_ORDER 3
]])
build(jansson SOURCES ${from}/src/*.c HEADERS ${from}/src/jansson.h ${made}/jansson_config.h
  FLAGS -DHAVE_STDINT_H -DHAVE_UNISTD_H -DHAVE_ATOMIC_BUILTINS -DUSE_WINDOWS_CRYPTOAPI)
describe(jansson 2 "" -ljansson)

# Only the half that writes.
find_source(libjpeg-turbo)
set(JPEG_LIB_VERSION 62)
set(VERSION 2.1)
set(LIBJPEG_TURBO_VERSION_NUMBER 2001000)
set(BITS_IN_JSAMPLE 8)
set(SIZE_T 8)
set(INLINE inline)
set(THREAD_LOCAL _Thread_local)
set(HAVE_BUILTIN_CTZL OFF)
configure_file(${from}/jconfig.h.in ${made}/jconfig.h)
configure_file(${from}/jconfigint.h.in ${made}/jconfigint.h)
configure_file(${from}/jversion.h.in ${made}/jversion.h)
build(jpeg
  SOURCES ${from}/jc*.c ${from}/jfdct*.c ${from}/jmem*.c ${from}/jdatadst.c ${from}/jerror.c
          ${from}/jsimd_none.c ${from}/jutils.c
  EXCEPT "jccolext|jcarith|jcstest"
  HEADERS ${from}/jerror.h ${from}/jmorecfg.h ${from}/jpeglib.h ${made}/jconfig.h)
describe(libjpeg 2 "" -ljpeg)

find_source(meshoptimizer)
build(meshoptimizer SOURCES ${from}/src/*.cpp HEADERS ${from}/src/meshoptimizer.h)

# Only its C library. The headers that its own build would make are the same on any system.
find_source(openexr)
set(core ${from}/src/lib/OpenEXRCore)
build(OpenEXRCore SOURCES ${core}/*.c HEADERS ${core}/openexr*.h /usr/include/OpenEXR/OpenEXRConfig.h
  FLAGS -I/usr/include/OpenEXR -I/usr/include/Imath -DIMATH_HALF_NO_LOOKUP_TABLE)
add_licence(imath /usr/share/doc/libimath-dev/copyright)
describe(OpenEXR 3.1 "" -lOpenEXRCore)
