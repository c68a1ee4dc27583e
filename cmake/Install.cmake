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
    cmake_path(NORMAL_PATH item)
    if(item MATCHES "^(/.*)/lib([^/]+)\\.(so|a|dylib|tbd)$")
      if(CMAKE_MATCH_1 STREQUAL "${FARFELL_WINDOWS_PACKAGES}/lib") # nobody else has it, so it comes along
        install(FILES ${item} TYPE LIB)
        set(entry "$<BUILD_INTERFACE:${entry}>"
          "$<INSTALL_INTERFACE:$<LINK_ONLY:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/lib${CMAKE_MATCH_2}.a>>")
      elseif(CMAKE_MATCH_1 IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
        set(entry "$<BUILD_INTERFACE:${entry}>" "$<INSTALL_INTERFACE:$<LINK_ONLY:${CMAKE_MATCH_2}>>")
      else()
        list(APPEND flags -L${CMAKE_MATCH_1})
      endif()
      list(APPEND flags -l${CMAKE_MATCH_2})
    elseif(item STREQUAL "Threads::Threads")
      list(APPEND flags -pthread)
    elseif(item MATCHES "^[A-Za-z0-9_+]+$" AND NOT TARGET ${item})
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
  farfell_public_headers(${name} headers)
  install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/farfell)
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
if(TARGET farfell_text)
  farfell_install_library(farfell_text "Farfell's presets, and recipes as YAML in memory"
                          "farfell = ${PROJECT_VERSION}")
endif()
if(FARFELL_IO)
  farfell_install_library(farfell_io "Farfell's recipes, heightmaps and meshes as files"
                          "farfell = ${PROJECT_VERSION}")
endif()

foreach(program IN ITEMS farfell_cli farfell-view)
  if(TARGET ${program})
    install(TARGETS ${program})
  endif()
endforeach()

install(FILES LICENSE README.md TYPE DOC)
if(FARFELL_WINDOWS_PACKAGES)
  install(DIRECTORY ${FARFELL_WINDOWS_PACKAGES}/licences TYPE DOC)
endif()
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE)
install(EXPORT farfell NAMESPACE farfell:: FILE farfell-targets.cmake DESTINATION ${package_folder})
configure_file(cmake/farfell-config.cmake.in farfell-config.cmake @ONLY)
# The API only grows within a major version, which is also the shared libraries' SOVERSION.
write_basic_package_version_file(farfell-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/farfell-config.cmake
              ${PROJECT_BINARY_DIR}/farfell-config-version.cmake DESTINATION ${package_folder})
