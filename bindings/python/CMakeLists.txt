# What the wheel carries: one library with all of Farfell, the command, and the libraries that they need.
# backend/farfell_build.py builds the target farfell_python and installs the component "python".

add_library(farfell_python_library MODULE EXCLUDE_FROM_ALL native/helpers.c $<TARGET_OBJECTS:farfell_objects>
  $<TARGET_OBJECTS:farfell_text_objects> $<TARGET_OBJECTS:farfell_io_objects>)
farfell_configure(farfell_python_library)
target_compile_definitions(farfell_python_library PRIVATE FFL_BUILDING_SHARED _POSIX_C_SOURCE=200809L)
target_link_libraries(farfell_python_library PRIVATE farfell_io)

add_executable(farfell_python_command EXCLUDE_FROM_ALL $<TARGET_OBJECTS:farfell_cli>)
target_link_libraries(farfell_python_command PRIVATE $<TARGET_PROPERTY:farfell_cli,LINK_LIBRARIES>)

# The older kind of search path also holds for what the carried libraries need in turn.
foreach(target farfell_python_library farfell_python_command)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME farfell LINKER_LANGUAGE C
    LIBRARY_OUTPUT_DIRECTORY lib RUNTIME_OUTPUT_DIRECTORY bin
    INSTALL_RPATH "$ORIGIN/../lib" BUILD_WITH_INSTALL_RPATH ON)
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endforeach()
add_custom_target(farfell_python DEPENDS farfell_python_library farfell_python_command)
if(FARFELL_TESTS)
  set_target_properties(farfell_python PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()

set(component COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS farfell_python_library farfell_python_command RUNTIME_DEPENDENCY_SET carried
  LIBRARY DESTINATION lib ${component} RUNTIME DESTINATION bin ${component})
# Every Linux that takes a manylinux wheel has the rest.
install(RUNTIME_DEPENDENCY_SET carried
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|z)\\.so"
  LIBRARY DESTINATION lib ${component})
if(TARGET farfell_gdal)
  install(TARGETS farfell_gdal LIBRARY DESTINATION lib/farfell ${component})
endif()
