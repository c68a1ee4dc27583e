add_executable(nodes_page nodes_page.c)
farfell_configure(nodes_page)
target_link_libraries(nodes_page PRIVATE farfell::core)

set(page ${PROJECT_SOURCE_DIR}/docs/nodes.md)
add_custom_target(renew_nodes_page COMMAND nodes_page > ${page})
add_test(NAME docs/nodes COMMAND sh -c
  "\"$0\" | diff \"$1\" - || { echo 'Run: cmake --build build/check --target renew_nodes_page'; exit 1; }"
  $<TARGET_FILE:nodes_page> ${page})

# It links its programs with plain cc, so it is left out under sanitizers.
if(TARGET farfell-view AND TARGET farfell_gdal AND NOT CMAKE_C_FLAGS MATCHES "sanitize=")
  add_test(NAME docs/pages
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/pages.py ${PROJECT_BINARY_DIR})
endif()
