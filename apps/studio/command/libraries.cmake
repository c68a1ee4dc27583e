# What src/io needs, from the sources that scripts/studio has fetched and the headers that are the same on any system.
# zlib's functions come from pako; see src/files/zlib.ts.
set(made ${CMAKE_CURRENT_BINARY_DIR}/made)
get_filename_component(from ${YAML_SOURCE} DIRECTORY)
set(png ${from}/libpng1.6)
set(exr ${from}/openexr/src/lib/OpenEXRCore)

file(MAKE_DIRECTORY ${made})
foreach(header IN ITEMS zlib.h zconf.h meshoptimizer.h OpenEXR/OpenEXRConfig.h)
  configure_file(/usr/include/${header} ${made}/ COPYONLY)
endforeach()
configure_file(${png}/scripts/pnglibconf.h.prebuilt ${made}/pnglibconf.h COPYONLY)
file(CONFIGURE OUTPUT ${made}/IlmThreadConfig.h CONTENT "") # so no threads
file(CONFIGURE OUTPUT ${made}/jansson_private_config.h CONTENT "#define INITIAL_HASHTABLE_ORDER 3\n")
set(json_inline inline)
set(json_have_long_long 1)
foreach(feature IN ITEMS localeconv atomic_builtins sync_builtins)
  set(json_have_${feature} 0)
endforeach()
configure_file(${from}/jansson/src/jansson_config.h.in ${made}/jansson_config.h)

file(GLOB sources ${from}/jansson/src/*.c ${from}/libdeflate/lib/*.c ${png}/png*.c ${exr}/*.c)
# PNG is only read by its library, and OpenEXR only written, from blocks that are compressed already.
list(FILTER sources EXCLUDE REGEX "/(gzip_[a-z]*|png(test|w[a-z]*))\\.c$")
list(FILTER sources EXCLUDE REGEX "Core/(debug|[a-z]*coding|[a-z]*pack|internal_(b44[_a-z]*|dwa|huf|piz|pxr24|rle|zip))\\.c$")
add_library(command_libraries STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(command_libraries SYSTEM PUBLIC
  ${made} include ${png} ${exr} ${from}/libdeflate ${from}/jansson/src)
# Only the files that work on pixels are worth the time that optimising takes.
target_compile_options(command_libraries PRIVATE -O0 -w)
list(FILTER sources INCLUDE REGEX "/libdeflate/|/pngrutil\\.c$")
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O2)
target_include_directories(command_libraries SYSTEM PRIVATE /usr/include/Imath)
target_compile_definitions(command_libraries PRIVATE NDEBUG HAVE_STDINT_H IMATH_HALF_NO_LOOKUP_TABLE)
