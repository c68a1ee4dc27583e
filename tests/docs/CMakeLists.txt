add_executable(nodes_page nodes_page.c)
farfell_configure(nodes_page)
target_link_libraries(nodes_page PRIVATE farfell::core)

set(page ${PROJECT_SOURCE_DIR}/docs/nodes.md)
add_custom_target(renew_nodes_page COMMAND nodes_page > ${page})
add_test(NAME docs/nodes COMMAND sh -c
  "\"$0\" | diff \"$1\" - || { echo 'Run: cmake --build build/check --target renew_nodes_page'; exit 1; }"
  $<TARGET_FILE:nodes_page> ${page})

set(pages Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/pages.py ${PROJECT_BINARY_DIR})
if(NOT FARFELL_IO OR CMAKE_C_FLAGS MATCHES "sanitize=")
  farfell_skip(docs/pages "it needs the programs, and a library that links with plain cc")
else()
  add_test(NAME docs/pages COMMAND ${pages} Manual)
  add_test(NAME docs/viewer_examples COMMAND ${pages} ViewerExamples)
  # Examples that need the viewer or GDAL are skipped where that is not built, and the rest still run.
  set_tests_properties(docs/pages docs/viewer_examples PROPERTIES
    SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=" ENVIRONMENT
    "HAS_VIEWER=$<TARGET_EXISTS:farfell-view>;HAS_GDAL=$<TARGET_EXISTS:farfell_gdal>")
endif()
