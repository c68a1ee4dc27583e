# What the programs share: the table of options, its parser and help, and the way to open a source.
file(GLOB sources CONFIGURE_DEPENDS *.c)
farfell_keep_own_system(sources)
add_library(farfell_request STATIC ${sources})
farfell_configure(farfell_request)
target_compile_definitions(farfell_request PRIVATE _GNU_SOURCE)
target_include_directories(farfell_request PUBLIC .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(farfell_request PUBLIC farfell::io m)
