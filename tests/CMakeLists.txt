find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(test_support STATIC support/support.c)
farfell_configure(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_support PUBLIC _POSIX_C_SOURCE=200809L
  SHARED_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
target_link_libraries(test_support PUBLIC farfell::core PkgConfig::CMOCKA m)

# farfell_test(mesh/grid [THREADED] [SOURCES ...] [LIBRARIES ...]) builds mesh/grid.c as the program
# test_mesh_grid. THREADED tests also run under ThreadSanitizer.
function(farfell_test path)
  cmake_parse_arguments(PARSE_ARGV 1 test "THREADED" "" "SOURCES;LIBRARIES")
  string(REPLACE "/" "_" name "test_${path}")
  add_executable(${name} ${PROJECT_SOURCE_DIR}/tests/${path}.c ${test_SOURCES})
  farfell_configure(${name})
  target_link_libraries(${name} PRIVATE ${test_LIBRARIES} test_support)
  add_test(NAME ${path} COMMAND ${name})
  set_tests_properties(${path} PROPERTIES TIMEOUT 600)
  if(test_THREADED)
    set_tests_properties(${path} PROPERTIES LABELS threaded)
    add_dependencies(threaded_tests ${name})
  endif()
endfunction()
add_custom_target(threaded_tests)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME scripts/layers COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/scripts/layers.py)
add_subdirectory(golden)

farfell_test(mesh/grid THREADED)
farfell_test(mesh/adaptive SOURCES mesh/inspect.c)
farfell_test(mesh/adaptive_api THREADED SOURCES mesh/inspect.c)
farfell_test(mesh/adaptive_solid SOURCES mesh/inspect.c)

foreach(name builders chunk flight)
  farfell_test(chunks/${name} THREADED SOURCES chunks/game.c)
endforeach()
if(TARGET farfell-view)
  add_subdirectory(viewer)
endif()
