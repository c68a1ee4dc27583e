# Everything in WebAssembly, from one build of the core; see scripts/wasm.
# farfell.wasm is the core and libfarfell_text, for one worker of the npm package.
cmake_minimum_required(VERSION 3.21)
project(farfell_js C)

file(GLOB yaml_sources ${YAML_SOURCE}/src/*.c)
add_library(yaml STATIC ${yaml_sources})
target_include_directories(yaml PUBLIC ${YAML_SOURCE}/include)
target_compile_definitions(yaml PRIVATE
  YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=2 YAML_VERSION_PATCH=0 YAML_VERSION_STRING="0.2")

set(FARFELL_THREADS OFF)
set(FARFELL_TEXT ON)
set(FARFELL_YAML yaml)
add_subdirectory(../.. farfell EXCLUDE_FROM_ALL)

file(GLOB sources CONFIGURE_DEPENDS native/*.c)
add_library(farfell_glue OBJECT ${sources})
farfell_configure(farfell_glue)
target_include_directories(farfell_glue PUBLIC native)
target_link_libraries(farfell_glue PUBLIC farfell::text)
target_link_options(farfell_glue INTERFACE -mexec-model=reactor
  LINKER:--stack-first,-z,stack-size=1048576,--strip-all,--export=malloc,--export=free)

add_executable(farfell_js)
set_target_properties(farfell_js PROPERTIES OUTPUT_NAME farfell SUFFIX .wasm)
target_link_libraries(farfell_js PRIVATE farfell_glue)

add_subdirectory(../../apps/studio/native studio EXCLUDE_FROM_ALL)
if(EXISTS ${YAML_SOURCE}/../openexr) # the last that scripts/studio fetches
  add_subdirectory(../../apps/studio/command command EXCLUDE_FROM_ALL)
endif()

# The golden program, from the same objects.
set(tests ../../tests)
add_executable(golden EXCLUDE_FROM_ALL ${tests}/golden/main.c ${tests}/golden/scenes.c ${tests}/support/support.c)
farfell_configure(golden)
target_include_directories(golden PRIVATE ${tests}/golden/cross ${tests})
target_link_libraries(golden PRIVATE farfell::core)
target_link_options(golden PRIVATE LINKER:--stack-first,-z,stack-size=262144)
