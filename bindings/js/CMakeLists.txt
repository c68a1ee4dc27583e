# farfell.wasm: the core and libfarfell_text, for one worker. scripts/npm-package builds it.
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
add_executable(farfell_js ${sources})
farfell_configure(farfell_js)
set_target_properties(farfell_js PROPERTIES OUTPUT_NAME farfell SUFFIX .wasm)
target_link_libraries(farfell_js PRIVATE farfell::text)
target_link_options(farfell_js PRIVATE -mexec-model=reactor
  LINKER:--stack-first,-z,stack-size=1048576,--strip-all,--export=malloc,--export=free)

# The golden program, from the same objects.
set(tests ../../tests)
add_executable(golden EXCLUDE_FROM_ALL ${tests}/golden/main.c ${tests}/golden/scenes.c ${tests}/support/support.c)
farfell_configure(golden)
target_include_directories(golden PRIVATE ${tests}/golden/cross ${tests})
target_link_libraries(golden PRIVATE farfell::core)
target_link_options(golden PRIVATE LINKER:--stack-first,-z,stack-size=262144)
