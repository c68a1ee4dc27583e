# How every Farfell target is compiled.

if(CMAKE_C_COMPILER_ID STREQUAL "MSVC" AND MSVC_VERSION LESS 1935)
  message(FATAL_ERROR "Farfell needs C atomics, which came in Visual Studio 2022 version 17.5")
endif()

function(farfell_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden)
  if(MSVC)
    # Before Visual Studio 2022 /fp:precise fuses multiply-adds, and in clang-cl it still does.
    target_compile_options(${target} PRIVATE /fp:precise
      $<IF:$<C_COMPILER_ID:Clang>,/clang:-ffp-contract=off,/experimental:c11atomics>
      $<$<BOOL:${FARFELL_WERROR}>:/WX>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  else()
    # Fused multiply-add and fast-math change bits, so they stay off whatever the host project sets.
    target_compile_options(${target} PRIVATE
      -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math
      -Wall -Wextra -Wshadow -Wvla -Wformat=2
      $<$<COMPILE_LANGUAGE:C>:-Wpedantic -Wstrict-prototypes -Wmissing-prototypes -Wfloat-conversion>
      $<$<BOOL:${FARFELL_WERROR}>:-Werror>)
    if(MINGW)
      # Its library's sqrt, which an unoptimised build calls, works on the x87 and so rounds twice.
      target_compile_definitions(${target} PRIVATE
        $<$<COMPILE_LANGUAGE:C>:sqrt=__builtin_sqrt sqrtf=__builtin_sqrtf>)
      # Its isfinite and isnan macros draw this warning.
      target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
  endif()
endfunction()

# Takes out of a list of sources those for the other kinds of system, which are named posix_*.c or
# *_posix.c, and likewise for windows, and for memory, which is WebAssembly.
function(farfell_keep_own_system list)
  set(other "(windows|memory)")
  if(WIN32)
    set(other "(posix|memory)")
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^wasm")
    set(other "(posix|windows)")
  endif()
  list(FILTER ${list} EXCLUDE REGEX "(/${other}_[^/]*|_${other})\\.c$")
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()

# A header of libfarfell_text or libfarfell_io starts with that name. The rest are the core's.
function(farfell_public_headers name result)
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/farfell/*.h)
  set(own "")
  foreach(header IN LISTS headers)
    file(STRINGS ${header} first_line LIMIT_COUNT 1)
    string(REGEX MATCH "farfell_(io|text)" library "${first_line}")
    if(library STREQUAL name OR (NOT library AND name STREQUAL "farfell"))
      list(APPEND own ${header})
    endif()
  endforeach()
  set(${result} ${own} PARENT_SCOPE)
endfunction()

# A DLL exports what its public headers declare, by a list rather than by marks on the functions. So
# the static library, which has the same objects, adds no exports to the programs that link it.
function(farfell_export_from_dll name)
  farfell_public_headers(${name} headers)
  if(name STREQUAL farfell_io)
    farfell_public_headers(farfell_text contained)
    list(APPEND headers ${contained})
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(exports "EXPORTS\n")
  foreach(header IN LISTS headers)
    file(STRINGS ${header} declarations REGEX "^FFL_API ")
    string(REGEX MATCHALL "ffl_[a-z0-9_]+\\(" functions "${declarations}")
    string(REGEX REPLACE "\\(;?" "\n" functions "${functions}")
    string(APPEND exports "${functions}")
  endforeach()
  file(CONFIGURE OUTPUT ${name}.def CONTENT "${exports}")
  target_sources(${name}_shared PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.def)
  if(MSVC) # whose import library has the name that a static one would
    set_target_properties(${name} PROPERTIES OUTPUT_NAME ${name}_static)
  endif()
endfunction()

# Makes <name>_objects, to which sources are added, and from it the static library farfell::<alias>
# and the shared library farfell::<alias>_shared.
function(farfell_add_library name alias)
  add_library(${name}_objects OBJECT)
  farfell_configure(${name}_objects)
  set_target_properties(${name}_objects PROPERTIES POSITION_INDEPENDENT_CODE ${FARFELL_PIC})
  target_include_directories(${name}_objects PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

  add_library(${name} STATIC $<TARGET_OBJECTS:${name}_objects>)
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${alias})
  add_library(farfell::${alias} ALIAS ${name})
  set(libraries ${name})
  if(FARFELL_SHARED)
    target_compile_definitions(${name}_objects PRIVATE FFL_BUILDING_SHARED)
    add_library(${name}_shared SHARED $<TARGET_OBJECTS:${name}_objects>)
    set_target_properties(${name}_shared PROPERTIES
      OUTPUT_NAME ${name} EXPORT_NAME ${alias}_shared INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>"
      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    target_compile_definitions(${name}_shared INTERFACE FFL_SHARED)
    if(WIN32)
      farfell_export_from_dll(${name})
    endif()
    add_library(farfell::${alias}_shared ALIAS ${name}_shared)
    list(APPEND libraries ${name}_shared)
  endif()
  foreach(library IN LISTS libraries)
    set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
    target_include_directories(${library} PUBLIC
      $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  endforeach()
  set(${name}_libraries ${libraries} PARENT_SCOPE)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^wasm")
  set(FARFELL_PIC OFF)
else()
  set(FARFELL_PIC ON)
endif()
