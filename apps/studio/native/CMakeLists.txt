# studio.wasm: the npm package's calls, the viewer's renderer, and the Studio's own calls.
set(top ${farfell_SOURCE_DIR})
set(PROJECT_SOURCE_DIR ${top})
add_subdirectory(${top}/src/scenery scenery)

# A copy of the headers, since a cross compiler must not see /usr/include.
find_path(FARFELL_GLES GLES3/gl3.h REQUIRED NO_CMAKE_FIND_ROOT_PATH HINTS /usr/include)
file(COPY ${FARFELL_GLES}/GLES3 ${FARFELL_GLES}/KHR ${FARFELL_CGLM}/cglm DESTINATION headers)
# src/stage/webgl.ts gives these functions. Any other that is missing is still an error.
file(READ ${FARFELL_GLES}/GLES3/gl3.h header)
string(REGEX MATCHALL "GL_APIENTRY gl[A-Za-z0-9_]+" functions "${header}")
string(REGEX REPLACE ";?GL_APIENTRY " "\n" functions "${functions}")
file(CONFIGURE OUTPUT webgl.txt CONTENT "${functions}\n")

# The viewer, less its window, panel and files.
file(GLOB viewer CONFIGURE_DEPENDS ${top}/apps/viewer/*.c ${top}/apps/viewer/render/*.c)
list(FILTER viewer EXCLUDE REGEX
  "/(app|boarding|diggings|document|draping|export|input|journey|main|screenshot|tool|window)\\.c$")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(studio ${sources} ${viewer} ${top}/apps/request/failure.c)
farfell_configure(studio)
set_target_properties(studio PROPERTIES SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
file(GLOB shaders CONFIGURE_DEPENDS ${top}/apps/viewer/shaders/*.glsl)
farfell_embed(studio shaders ${shaders} ${top}/src/scenery/patterns.glsl)
target_compile_definitions(studio PRIVATE _DEFAULT_SOURCE CGLM_ALL_UNALIGNED)
target_include_directories(studio PRIVATE ${top}/apps ${top}/apps/viewer)
target_include_directories(studio SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/headers)
target_link_libraries(studio PRIVATE farfell_glue farfell_scenery)
target_link_options(studio PRIVATE LINKER:--allow-undefined-file=${CMAKE_CURRENT_BINARY_DIR}/webgl.txt)
