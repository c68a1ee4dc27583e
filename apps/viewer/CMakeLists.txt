find_package(PkgConfig REQUIRED)
pkg_check_modules(VIEWER_NEEDS IMPORTED_TARGET sdl2 epoxy cglm imgui stb)
include(CheckLanguage)
check_language(CXX)
if(NOT VIEWER_NEEDS_FOUND OR NOT CMAKE_CXX_COMPILER)
  message(STATUS "Leaving out farfell-view, which needs SDL2, libepoxy, cglm, Dear ImGui, stb and a C++ compiler")
  return()
endif()
enable_language(CXX)

add_executable(farfell-view
  app.c
  boarding.c
  camera.c
  document.c
  export.c
  failure.c
  input.c
  journey.c
  main.c
  options.c
  ride.c
  ride_camera.c
  screenshot.c
  settings.c
  viewpoint.c
  window.c

  panel/hud.c
  panel/nodes.c
  panel/panel.c
  panel/ui.cpp

  render/chunk_maps.c
  render/clearances.c
  render/daylight.c
  render/gl.c
  render/groves.c
  render/layer_colours.c
  render/patterns.c
  render/prop_models.c
  render/railway.c
  render/renderer.c
  render/shadows.c
  render/stage.c
  render/stock.c
  render/stock_models.c
  render/terrain.c
  render/track_squares.c
)
farfell_configure(farfell-view)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
farfell_embed(farfell-view shaders ${shaders})
target_compile_features(farfell-view PRIVATE cxx_std_17)
# Unaligned matrices keep the uniform blocks' structs free of padding on every instruction set.
target_compile_definitions(farfell-view PRIVATE _DEFAULT_SOURCE CGLM_ALL_UNALIGNED)
target_include_directories(farfell-view PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(farfell-view PRIVATE farfell::io PkgConfig::VIEWER_NEEDS ${CMAKE_DL_LIBS} m)
