find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
if(NOT WIN32) # which decodes text itself
  set(decoder icu-uc)
endif()
pkg_check_modules(IO_PACKAGES REQUIRED libpng libjpeg zlib libdeflate jansson ${decoder})
# Only OpenEXR's C library is wanted; its package files would bring in the C++ ones.
pkg_check_modules(EXR REQUIRED OpenEXR>=3.1)
list(FILTER EXR_LINK_LIBRARIES INCLUDE REGEX "OpenEXRCore")
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
find_path(MESHOPTIMIZER_INCLUDE_DIR meshoptimizer.h REQUIRED)

farfell_add_library(farfell_io io)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER sources EXCLUDE REGEX "^gdal/")
farfell_keep_own_system(sources)
target_sources(farfell_io_objects PRIVATE ${sources} gdal/link.c)
target_compile_definitions(farfell_io_objects PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_include_directories(farfell_io_objects SYSTEM PRIVATE ${IO_PACKAGES_INCLUDE_DIRS} ${EXR_INCLUDE_DIRS}
  ${MESHOPTIMIZER_INCLUDE_DIR})

set(io_libraries ${farfell_text_needs} ${IO_PACKAGES_LINK_LIBRARIES} ${EXR_LINK_LIBRARIES} ${MESHOPTIMIZER_LIBRARY}
  Threads::Threads ${CMAKE_DL_LIBS} m)
if(MINGW) # where the libraries above are static
  list(APPEND io_libraries z stdc++)
endif()
# It holds all of libfarfell_text, so a program links one library or the other.
foreach(library IN LISTS farfell_io_libraries)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:farfell_text_objects>)
endforeach()
target_link_libraries(farfell_io PUBLIC farfell PRIVATE ${io_libraries})
if(FARFELL_SHARED)
  target_link_libraries(farfell_io_shared PUBLIC farfell_shared PRIVATE ${io_libraries})
endif()

include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
farfell_embed(farfell_io_objects godot export/import_terrain3d.gd)

# GDAL is in a module of its own, which the library looks for at run time.
set(gdal_module farfell/gdal${CMAKE_SHARED_MODULE_SUFFIX})
file(RELATIVE_PATH libraries_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(gdal/link.c PROPERTIES COMPILE_DEFINITIONS
  "IO_GDAL_MODULE=\"${gdal_module}\";IO_LIBRARIES_FROM_PROGRAMS=\"${libraries_from_programs}\";IO_INSTALLED_LIBRARIES=\"${CMAKE_INSTALL_FULL_LIBDIR}\"")
option(FARFELL_GDAL "Build the GDAL module, if GDAL is installed" ON)
if(FARFELL_GDAL AND NOT WIN32)
  unset(__pkg_config_checked_GDAL CACHE) # look again: it may have been installed since
  pkg_check_modules(GDAL QUIET IMPORTED_TARGET gdal>=3.6 libtiff-4 minizip)
endif()
if(FARFELL_GDAL AND GDAL_FOUND)
  file(GLOB gdal_sources CONFIGURE_DEPENDS gdal/*.c)
  list(FILTER gdal_sources EXCLUDE REGEX "/link\\.c$")
  add_library(farfell_gdal MODULE ${gdal_sources} os/posix_files.c os/posix_process.c
    path.c read/grid.c report.c ../text/report.c)
  farfell_configure(farfell_gdal)
  set_target_properties(farfell_gdal PROPERTIES
    PREFIX "" OUTPUT_NAME gdal LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/farfell)
  target_compile_definitions(farfell_gdal PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
  target_include_directories(farfell_gdal PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(farfell_gdal PRIVATE PkgConfig::GDAL Threads::Threads ${CMAKE_DL_LIBS} m)
  add_dependencies(farfell_io farfell_gdal)
  install(TARGETS farfell_gdal LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/farfell)
else()
  message(STATUS "No GDAL module: GeoTIFF, zip, VRT, JPEG, BMP and TGA need libgdal-dev, libtiff-dev and libminizip-dev")
endif()
