# The man page and shell completion are made from the programs' table of options.
if(NOT FARFELL_INSTALL OR CMAKE_CROSSCOMPILING OR CMAKE_C_FLAGS MATCHES "sanitize=")
  return()
endif()

add_executable(make_manual completion.c main.c man.c)
farfell_configure(make_manual)
target_link_libraries(make_manual PRIVATE farfell_request)
set_target_properties(make_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(made farfell.1 farfell.bash farfell.zsh farfell.fish)
add_custom_command(OUTPUT ${made}
  COMMAND make_manual ${made}
  DEPENDS make_manual
  COMMENT "Making the man page and shell completion" VERBATIM)
add_custom_target(manual ALL DEPENDS ${made})

set(here ${CMAKE_CURRENT_BINARY_DIR})
set(share ${CMAKE_INSTALL_DATAROOTDIR})
install(FILES ${here}/farfell.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${here}/farfell.bash DESTINATION ${share}/bash-completion/completions RENAME farfell)
install(FILES ${here}/farfell.fish DESTINATION ${share}/fish/vendor_completions.d)
if(EXISTS /etc/debian_version)
  install(FILES ${here}/farfell.zsh DESTINATION ${share}/zsh/vendor-completions RENAME _farfell)
else()
  install(FILES ${here}/farfell.zsh DESTINATION ${share}/zsh/site-functions RENAME _farfell)
endif()
if(TARGET farfell-view)
  file(CONFIGURE OUTPUT farfell-view.1 CONTENT ".so man1/farfell.1\n")
  install(FILES ${here}/farfell-view.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${here}/farfell.bash DESTINATION ${share}/bash-completion/completions RENAME farfell-view)
endif()
