find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(farfell_cli ${sources})
farfell_configure(farfell_cli)
set_target_properties(farfell_cli PROPERTIES OUTPUT_NAME farfell)
target_compile_definitions(farfell_cli PRIVATE _GNU_SOURCE)
target_link_libraries(farfell_cli PRIVATE farfell_request PkgConfig::JANSSON)

# AddressSanitizer cannot follow GDAL's exceptions unless the C++ runtime is there from the start.
if(CMAKE_C_FLAGS MATCHES "sanitize=address")
  target_link_libraries(farfell_cli PRIVATE "-Wl,--no-as-needed" stdc++)
endif()
