# farfell_embed(<target> <name> <file>...)
#
# Lets the target's sources include "<name>.inc", which holds for each file, in the order given,
#   FFL_EMBEDDED("file name without extension", "its first comment line", bytes, ..., 0)
# Define the macro to suit, then include the file:
#   #define FFL_EMBEDDED(name, summary, ...) {name, (const char[]){__VA_ARGS__}},

if(CMAKE_SCRIPT_MODE_FILE)
  set(entries "")
  foreach(path IN LISTS FILES)
    get_filename_component(name "${path}" NAME_WLE)
    file(READ "${path}" text)
    set(summary "")
    if(text MATCHES "^(#|//) +([^\r\n]*)")
      string(REGEX REPLACE "([\\\"?])" "\\\\\\1" summary "${CMAKE_MATCH_2}")
    endif()
    file(READ "${path}" hex HEX)
    string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," bytes "${hex}")
    string(APPEND entries "FFL_EMBEDDED(\"${name}\", \"${summary}\",\n${bytes}0)\n")
  endforeach()
  file(WRITE "${OUTPUT}" "${entries}")
  return()
endif()

# Makes every embedded file and compiles nothing, for tools that read the sources.
if(NOT TARGET embedded_files)
  add_custom_target(embedded_files)
endif()

function(farfell_embed target name)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  set(files "")
  foreach(path IN LISTS ARGN)
    get_filename_component(path "${path}" ABSOLUTE)
    list(APPEND files "${path}")
  endforeach()
  add_custom_command(OUTPUT ${folder}/${name}.inc
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=${folder}/${name}.inc
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Embedding ${name}" VERBATIM)
  target_sources(${target} PRIVATE ${folder}/${name}.inc)
  add_custom_target(${target}_${name}_embedded DEPENDS ${folder}/${name}.inc)
  add_dependencies(${target} ${target}_${name}_embedded)
  add_dependencies(embedded_files ${target}_${name}_embedded)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
