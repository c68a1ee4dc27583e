# The Godot add-on's library. bindings/godot/package puts it in a zip with the scripts.

if(NOT TARGET farfell_scenery)
  add_subdirectory(${PROJECT_SOURCE_DIR}/src/scenery scenery)
endif()

add_custom_command(OUTPUT gdextension_interface.h
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/godot --headless --quiet --dump-gdextension-interface
  COMMENT "Asking Godot for its header" VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(farfell_godot MODULE ${sources} gdextension_interface.h)
farfell_configure(farfell_godot)
set_target_properties(farfell_godot PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(farfell_godot SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# With libyaml inside it, the library needs nothing that a player's system may lack.
find_library(FARFELL_STATIC_YAML libyaml.a REQUIRED)
target_link_libraries(farfell_godot PRIVATE farfell_scenery farfell::text ${FARFELL_STATIC_YAML})
if(WIN32)
  set_target_properties(farfell_godot PROPERTIES PREFIX "")
else()
  target_link_options(farfell_godot PRIVATE LINKER:--as-needed,--exclude-libs,ALL,--no-undefined)
endif()
