find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_executable(farfell_cli console.c export.c info.c main.c options.c parse.c route.c scene.c write.c)
farfell_configure(farfell_cli)
set_target_properties(farfell_cli PROPERTIES OUTPUT_NAME farfell)
target_compile_definitions(farfell_cli PRIVATE _GNU_SOURCE)
target_include_directories(farfell_cli PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(farfell_cli PRIVATE farfell::io PkgConfig::JANSSON m)

# AddressSanitizer cannot follow GDAL's exceptions unless the C++ runtime is there from the start.
if(CMAKE_C_FLAGS MATCHES "sanitize=address")
  target_link_libraries(farfell_cli PRIVATE "-Wl,--no-as-needed" stdc++)
endif()
