# CPack makes a tarball, and on Debian or Ubuntu a .deb; for Windows, a zip. scripts/package runs it.

set(CPACK_GENERATOR TGZ)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(EXISTS /etc/debian_version AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_VENDOR "The Farfell authors")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}" CACHE STRING "The maintainer that a .deb names")
string(TOLOWER "farfell-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
  CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DESCRIPTION
"Farfell makes terrain with valleys, rivers and railways from a seed, and turns
it or real elevation data into maps, meshes and tiles for game engines.
This package has the command, the viewer, the C libraries and their headers.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
# Depends is worked out from what the binaries link to.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
if(TARGET farfell-view) # which loads OpenGL at run time
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libgl1-mesa-dri)
endif()
if(FARFELL_IO) # to link its static library
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libdeflate-dev, libicu-dev, libjansson-dev, libmeshoptimizer-dev, libopenexr-dev, libpng-dev, libyaml-dev")
endif()

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "/build/" "/out/" "/node_modules/")
include(CPack)
