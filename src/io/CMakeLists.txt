find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(IO_PACKAGES REQUIRED yaml-0.1 libpng zlib libdeflate jansson)
# Only OpenEXR's C library is wanted; its package files would bring in the C++ ones.
pkg_check_modules(EXR REQUIRED OpenEXR>=3.1)
list(FILTER EXR_LINK_LIBRARIES INCLUDE REGEX "OpenEXRCore")

farfell_add_library(farfell_io io)
target_sources(farfell_io_objects PRIVATE
  formats.c
  number.c
  output.c
  path.c
  report.c
  sample.c
  sidecar.c

  recipe/builder.c
  recipe/graph.c
  recipe/open.c
  recipe/presets.c
  recipe/save.c
  recipe/setting.c
  recipe/yaml_tree.c

  read/grid.c
  read/png.c

  write/exr.c
  write/glb.c
  write/layer_image.c
  write/map.c
  write/mesh.c
  write/mesh_source.c
  write/obj.c
  write/picture.c
  write/ply.c
  write/png.c
  write/raw.c
  write/records.c
  write/stl.c
)
target_compile_definitions(farfell_io_objects PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_include_directories(farfell_io_objects SYSTEM PRIVATE ${IO_PACKAGES_INCLUDE_DIRS} ${EXR_INCLUDE_DIRS})

set(io_libraries ${IO_PACKAGES_LINK_LIBRARIES} ${EXR_LINK_LIBRARIES} Threads::Threads ${CMAKE_DL_LIBS} m)
target_link_libraries(farfell_io PUBLIC farfell PRIVATE ${io_libraries})
if(FARFELL_SHARED)
  target_link_libraries(farfell_io_shared PUBLIC farfell_shared PRIVATE ${io_libraries})
endif()

# The default preset comes first.
file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/presets/*.yaml)
foreach(name IN ITEMS hills islands)
  if(${PROJECT_SOURCE_DIR}/presets/${name}.yaml IN_LIST presets)
    list(PREPEND presets ${PROJECT_SOURCE_DIR}/presets/${name}.yaml)
  endif()
endforeach()
list(REMOVE_DUPLICATES presets)
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
farfell_embed(farfell_io_objects presets ${presets})
