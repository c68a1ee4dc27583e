# Each target is built as replay_NAME, a test that runs its seeds and findings, and with FARFELL_FUZZ
# also as fuzz_NAME, which scripts/fuzz runs.
find_package(ZLIB REQUIRED)

set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)
add_custom_command(OUTPUT ${seeds}/made
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/seeds.py ${seeds}
  COMMAND ${CMAKE_COMMAND} -E touch ${seeds}/made
  DEPENDS seeds.py VERBATIM)
add_custom_target(fuzz_seeds DEPENDS ${seeds}/made)

add_library(fuzz_harness OBJECT harness.c)
farfell_configure(fuzz_harness)
target_link_libraries(fuzz_harness PUBLIC test_support)
add_library(fuzz_replay OBJECT replay.c)
farfell_configure(fuzz_replay)
target_link_libraries(fuzz_replay PUBLIC test_support)

function(farfell_fuzz name)
  cmake_parse_arguments(PARSE_ARGV 1 target "" "" "SOURCES;LIBRARIES")
  add_library(${name}_target OBJECT ${name}.c ${target_SOURCES})
  farfell_configure(${name}_target)
  target_compile_definitions(${name}_target PRIVATE _GNU_SOURCE)
  target_link_libraries(${name}_target PUBLIC ${target_LIBRARIES} test_support)

  add_executable(replay_${name})
  target_link_libraries(replay_${name} PRIVATE ${name}_target fuzz_harness fuzz_replay)
  add_dependencies(replay_${name} fuzz_seeds)
  add_test(NAME fuzz/${name}
    COMMAND replay_${name} ${seeds}/${name} ${CMAKE_CURRENT_SOURCE_DIR}/findings/${name})
  if(FARFELL_FUZZ)
    add_executable(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE ${name}_target fuzz_harness -fsanitize=fuzzer)
    add_dependencies(fuzz_${name} fuzz_seeds)
  endif()
endfunction()

farfell_fuzz(recipe_text LIBRARIES farfell_request)
farfell_fuzz(heightmap LIBRARIES farfell::io ZLIB::ZLIB)
farfell_fuzz(export_folder LIBRARIES farfell::io)
farfell_fuzz(recipe_calls)
farfell_fuzz(mesher SOURCES ${PROJECT_SOURCE_DIR}/tests/mesh/inspect.c)
farfell_fuzz(router)
farfell_fuzz(edits)
