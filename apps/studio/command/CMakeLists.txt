# command.wasm: the farfell command, on files in memory. It is a part of bindings/js/CMakeLists.txt, and shares its objects.
# Whatever is left out here becomes an import, for which src/files/command.ts gives a refusal.
include(libraries.cmake)

set(top ${farfell_SOURCE_DIR})
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${top}/src/io/*.c ${top}/apps/request/*.c ${top}/apps/cli/*.c *.c)
farfell_keep_own_system(sources)
list(FILTER sources EXCLUDE REGEX "/src/io/(gdal|line|print)/|/src/io/read/(cloud[_a-z]*|las|laz|exr)\\.c$")
list(FILTER sources EXCLUDE REGEX "/src/io/(write/(jpeg|obj|ply)|export/(piece|piece_glb|shape|simplify))\\.c$")
list(FILTER sources EXCLUDE REGEX "/apps/cli/(cache|info|route)\\.c$")

add_executable(command EXCLUDE_FROM_ALL ${sources} ${top}/src/io/gdal/link.c ${top}/src/io/line/line.c ${top}/src/io/print/print.c)
farfell_configure(command)
farfell_embed(command godot ${top}/src/io/export/import_terrain3d.gd)
set_target_properties(command PROPERTIES SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(command PRIVATE -O1) # the time goes in the core
target_compile_definitions(command PRIVATE _GNU_SOURCE
  IO_GDAL_MODULE="" IO_LIBRARIES_FROM_PROGRAMS="" IO_INSTALLED_LIBRARIES="")
target_include_directories(command PRIVATE ${top}/src ${top}/apps)
target_link_libraries(command PRIVATE farfell::text command_libraries)
target_link_options(command PRIVATE -mexec-model=reactor
  LINKER:--stack-first,-z,stack-size=1048576,--strip-all,--export=malloc,--export-table,--allow-undefined)
