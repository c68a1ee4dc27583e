# Installs the libraries, headers and programs, with CMake and pkg-config files that still work after
# the installed tree is moved.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/farfell)

# Exports the system libraries that a static library needs by name, not by their paths on this machine,
# and gives them as linker flags.
function(farfell_export_dependencies library flags_result)
  get_target_property(needed ${library} INTERFACE_LINK_LIBRARIES)
  set(exported "")
  set(flags "")
  foreach(entry IN LISTS needed)
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${entry}")
    if(item MATCHES "^(/.*)/lib([^/]+)\\.(so|a|dylib|tbd)$")
      if(CMAKE_MATCH_1 IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
        set(entry "$<BUILD_INTERFACE:${entry}>" "$<INSTALL_INTERFACE:$<LINK_ONLY:${CMAKE_MATCH_2}>>")
      else()
        list(APPEND flags -L${CMAKE_MATCH_1})
      endif()
      list(APPEND flags -l${CMAKE_MATCH_2})
    elseif(item STREQUAL "Threads::Threads")
      list(APPEND flags -pthread)
    elseif(item MATCHES "^[A-Za-z0-9_]+$" AND NOT TARGET ${item})
      list(APPEND flags -l${item})
    endif()
    list(APPEND exported ${entry})
  endforeach()
  set_target_properties(${library} PROPERTIES INTERFACE_LINK_LIBRARIES "${exported}")
  list(JOIN flags " " flags)
  set(${flags_result} "${flags}" PARENT_SCOPE)
endfunction()

function(farfell_install_library name description requires)
  install(TARGETS ${name} EXPORT farfell)
  if(FARFELL_SHARED)
    install(TARGETS ${name}_shared EXPORT farfell)
    farfell_export_dependencies(${name} private_flags)
  else()
    farfell_export_dependencies(${name} public_flags)
  endif()
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/farfell.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

farfell_install_library(farfell "${PROJECT_DESCRIPTION}" "")
install(DIRECTORY include/farfell TYPE INCLUDE PATTERN io.h EXCLUDE PATTERN export.h EXCLUDE)
if(FARFELL_IO)
  farfell_install_library(farfell_io "Farfell's recipes, heightmaps and meshes as files"
                          "farfell = ${PROJECT_VERSION}")
  install(FILES include/farfell/io.h include/farfell/export.h
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/farfell)
endif()

get_directory_property(folders SUBDIRECTORIES)
foreach(folder IN LISTS folders)
  file(RELATIVE_PATH place ${PROJECT_SOURCE_DIR} ${folder})
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(place MATCHES "^apps/" AND type STREQUAL "EXECUTABLE")
      install(TARGETS ${target})
    endif()
  endforeach()
endforeach()

install(FILES LICENSE TYPE DOC)
install(EXPORT farfell NAMESPACE farfell:: FILE farfell-targets.cmake DESTINATION ${package_folder})
configure_file(cmake/farfell-config.cmake.in farfell-config.cmake @ONLY)
# The API only ever grows, so any later release will do.
write_basic_package_version_file(farfell-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/farfell-config.cmake
              ${PROJECT_BINARY_DIR}/farfell-config-version.cmake DESTINATION ${package_folder})
