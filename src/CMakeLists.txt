farfell_add_library(farfell core)

target_sources(farfell_objects PRIVATE
  base/cache.c
  base/context.c
  base/error.c
  base/float_mode.c
  base/job.c
  base/memory.c
  base/pool.c
  base/simd.c

  noise/noise.c

  erosion/channels.c
  erosion/courses.c
  erosion/erode.c
  erosion/flood.c
  erosion/gain.c
  erosion/gather.c
  erosion/ground.c
  erosion/lakes.c
  erosion/land.c
  erosion/landmass.c
  erosion/layout.c
  erosion/levels.c
  erosion/lines.c
  erosion/partition.c
  erosion/refine.c
  erosion/rivers.c
  erosion/route.c
  erosion/sample.c
  erosion/tiles.c

  world/attachment.c
  world/compile.c
  world/layers.c
  world/names.c
  world/params.c
  world/program.c
  world/recipe.c
  world/rivers.c
  world/sample.c
  world/swath.c
  world/tile.c
  world/types.c
  world/window.c
  world/nodes/blend.c
  world/nodes/blur.c
  world/nodes/border.c
  world/nodes/callback.c
  world/nodes/clamp.c
  world/nodes/combine.c
  world/nodes/constant.c
  world/nodes/curve.c
  world/nodes/deterrace.c
  world/nodes/heightmap.c
  world/nodes/levels.c
  world/nodes/erode.c
  world/nodes/erosion.c
  world/nodes/landmasses.c
  world/nodes/noise.c
  world/nodes/radial.c
  world/nodes/root.c
  world/nodes/stamp.c
  world/nodes/terrace.c
  world/nodes/warp.c
  world/raster/fill.c
  world/raster/plane.c
  world/raster/pyramid.c
  world/raster/resample.c

  world/surface/automaton.c
  world/surface/climate.c
  world/surface/coarse.c
  world/surface/layers.c
  world/surface/ledges.c
  world/surface/props.c
  world/surface/relief.c
  world/surface/rules.c
  world/surface/scatter.c
  world/surface/site.c
  world/surface/strata.c

  mesh/grid.c
  mesh/query.c
  mesh/vertex.c
  mesh/adaptive/adaptive.c
  mesh/adaptive/block.c
  mesh/adaptive/border.c
  mesh/adaptive/budget.c
  mesh/adaptive/cover.c
  mesh/adaptive/exact.c
  mesh/adaptive/mend.c
  mesh/adaptive/pack.c
  mesh/adaptive/passes.c
  mesh/adaptive/patch.c
  mesh/adaptive/read.c
  mesh/adaptive/refine.c
  mesh/adaptive/shake.c
  mesh/adaptive/star.c
  mesh/adaptive/thin.c

  chunks/builders.c
  chunks/change.c
  chunks/chunk.c
  chunks/morph.c
  chunks/query.c
  chunks/select.c
  chunks/stream.c
  chunks/tree.c
  chunks/update.c

  rail/country.c
  rail/line.c
  rail/main/course.c
  rail/main/draw.c
  rail/main/earthworks.c
  rail/main/joint.c
  rail/main/legs.c
  rail/main/pieces.c
  rail/main/railway.c
  rail/main/trace.c
  rail/plan/atlas.c
  rail/plan/guide.c
  rail/plan/lay.c
  rail/plan/outlook.c
  rail/plan/profile.c
  rail/plan/relax.c
  rail/plan/search.c
  rail/plan/stake.c
  rail/plan/structures.c
  rail/route.c
  rail/track/bridge.c
  rail/track/builder.c
  rail/track/station.c
  rail/track/sweep.c
  rail/track/track.c
  rail/track/tunnel.c
  rail/track/way.c
  rail/train.c
  rail/train_forces.c
  rail/train_legs.c
)

include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)
farfell_add_kernels(
  noise/grid_kernel.c
  noise/point_kernel.c

  erosion/channel_kernel.c
  erosion/goal_kernel.c
  erosion/refine_kernel.c
  erosion/solve_kernel.c

  world/layer_kernel.c
  world/nodes/kernel.c
  world/surface/cover_kernel.c
  world/surface/field_kernel.c
  world/surface/relief_kernel.c

  mesh/vertex_kernel.c
  mesh/adaptive/kernel.c
)

set(system_libraries "")
if(NOT FARFELL_THREADS)
  target_sources(farfell_objects PRIVATE base/thread_none.c)
  target_compile_definitions(farfell_objects PRIVATE FFL_NO_THREADS)
elseif(WIN32)
  target_sources(farfell_objects PRIVATE base/thread_windows.c)
else()
  find_package(Threads REQUIRED)
  list(APPEND system_libraries Threads::Threads)
  target_sources(farfell_objects PRIVATE base/thread_posix.c)
  set_source_files_properties(base/thread_posix.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
endif()
if(NOT MSVC)
  list(APPEND system_libraries m)
endif()
foreach(library IN LISTS farfell_libraries)
  target_link_libraries(${library} PRIVATE ${system_libraries})
endforeach()
