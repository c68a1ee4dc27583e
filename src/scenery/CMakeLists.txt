# What the viewer and the Godot add-on both draw with. It is not installed.

# cglm is only headers. A copy of them serves a cross compiler too, which must not see /usr/include.
find_path(FARFELL_CGLM cglm/struct.h REQUIRED NO_CMAKE_FIND_ROOT_PATH HINTS /usr/include)
file(COPY ${FARFELL_CGLM}/cglm DESTINATION headers)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(farfell_scenery STATIC ${sources})
farfell_configure(farfell_scenery)
set_target_properties(farfell_scenery PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(farfell_scenery PRIVATE _DEFAULT_SOURCE CGLM_ALL_UNALIGNED)
target_include_directories(farfell_scenery SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/headers)
target_include_directories(farfell_scenery PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(farfell_scenery PUBLIC farfell::core)
