# farfell_source_hash(<target> <file>...)
#
# Lets base/store.c include "source_hash.inc": a string that changes whenever any of the files does.

if(CMAKE_SCRIPT_MODE_FILE)
  file(STRINGS "${LIST}" files ENCODING UTF-8)
  set(hashes "")
  foreach(path IN LISTS files)
    file(SHA256 "${path}" hash)
    string(APPEND hashes "${hash}")
  endforeach()
  string(SHA256 hash "${hashes}")
  file(WRITE "${OUTPUT}" "\"${hash}\"\n")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Embed.cmake)

function(farfell_source_hash target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  # The list is too long for a command line on Windows.
  list(JOIN ARGN "\n" lines)
  file(GENERATE OUTPUT ${folder}/hashed_sources.txt CONTENT "${lines}\n")
  add_custom_command(OUTPUT ${folder}/source_hash.inc
    COMMAND ${CMAKE_COMMAND} -DLIST=${folder}/hashed_sources.txt -DOUTPUT=${folder}/source_hash.inc
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${ARGN} ${folder}/hashed_sources.txt ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Hashing the sources" VERBATIM)
  add_custom_target(${target}_source_hash DEPENDS ${folder}/source_hash.inc)
  add_dependencies(${target} ${target}_source_hash)
  add_dependencies(embedded_files ${target}_source_hash)
  set_property(SOURCE base/store.c APPEND PROPERTY INCLUDE_DIRECTORIES ${folder})
  set_property(SOURCE base/store.c APPEND PROPERTY OBJECT_DEPENDS ${folder}/source_hash.inc)
endfunction()
