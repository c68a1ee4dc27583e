# Builds each kernel file once for every instruction set that the target processor may have.
# See src/base/simd.h for how the copies are named and chosen.

include(CheckCSourceCompiles)

function(farfell_compiler_defines result condition)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  set(CMAKE_REQUIRED_QUIET ON)
  check_c_source_compiles("#if !(${condition})\n#error no\n#endif\nint yes;" ${result})
endfunction()

farfell_compiler_defines(FARFELL_IS_MSVC_X64
  "defined(_M_X64) && !defined(_M_ARM64EC) && !defined(__clang__) && !defined(__GNUC__)")
farfell_compiler_defines(FARFELL_IS_WASM "defined(__wasm__)")
option(FARFELL_INTRINSICS "Build the x86-64 vector kernels as C++ on intrinsics, as MSVC needs" ${FARFELL_IS_MSVC_X64})

set(vector_types "(defined(__GNUC__) || (defined(__clang__) && defined(_MSC_VER)))")
if(FARFELL_INTRINSICS)
  set(FARFELL_HAS_V128 ON)
  set(FARFELL_HAS_AVX ON)
else()
  farfell_compiler_defines(FARFELL_HAS_V128
    "${vector_types} && (defined(__SSE2__) || defined(__aarch64__) || defined(__wasm_simd128__))")
  # MinGW's gcc cannot align the stack for 32-byte vectors.
  farfell_compiler_defines(FARFELL_HAS_AVX
    "${vector_types} && defined(__x86_64__) && (defined(__clang__) || !defined(_WIN32))")
endif()

# The C compiler is told to read these as C++, so that a project in C alone can still take Farfell in.
# They have a target of their own, because MSVC refuses a C standard and a C++ one together.
function(farfell_add_intrinsic_target)
  add_library(farfell_intrinsics OBJECT)
  set_target_properties(farfell_intrinsics PROPERTIES
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ${FARFELL_PIC})
  set_property(TARGET farfell_intrinsics PROPERTY C_STANDARD)
  target_include_directories(farfell_intrinsics PRIVATE $<TARGET_PROPERTY:farfell_objects,INCLUDE_DIRECTORIES>)
  target_compile_definitions(farfell_intrinsics PRIVATE $<TARGET_PROPERTY:farfell_objects,COMPILE_DEFINITIONS>)
  if(MSVC)
    # 4190 is for C functions that return a class, and 5054 and 5055 for arithmetic on enums.
    target_compile_options(farfell_intrinsics PRIVATE /TP /std:c++latest /fp:precise /wd4190 /wd5054 /wd5055
      $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off -Wno-deprecated -Wno-return-type-c-linkage>)
  else()
    # Pedantic, to refuse the C that gcc and clang allow in C++ and MSVC does not.
    target_compile_options(farfell_intrinsics PRIVATE -xc++ -std=c++2b -pedantic-errors -fno-exceptions
      -fno-fast-math -ffp-contract=off -fno-math-errno -Wno-deprecated-enum-enum-conversion
      -Wno-deprecated-enum-float-conversion)
  endif()
  foreach(library IN LISTS farfell_libraries)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:farfell_intrinsics>)
  endforeach()
endfunction()

function(farfell_add_kernels)
  set(sets scalar)
  if(FARFELL_HAS_V128)
    list(APPEND sets v128)
    target_compile_definitions(farfell_objects PRIVATE FFL_HAVE_V128)
  endif()
  if(FARFELL_HAS_AVX)
    list(APPEND sets avx2 avx512)
    target_compile_definitions(farfell_objects PRIVATE FFL_HAVE_AVX)
  endif()
  set(scalar_lanes 1)
  set(v128_lanes 4)
  set(avx2_lanes 8)
  set(avx512_lanes 16)
  set(avx2_flags -mavx2)
  set(avx512_flags -mavx512f -mavx512dq -mavx512bw -mavx512vl -mprefer-vector-width=512)
  if(CMAKE_C_COMPILER_ID STREQUAL MSVC)
    set(avx2_flags /arch:AVX2)
    set(avx512_flags /arch:AVX512)
  elseif(MSVC)
    list(TRANSFORM avx512_flags PREPEND /clang:)
  endif()
  if(FARFELL_INTRINSICS)
    farfell_add_intrinsic_target()
  endif()

  foreach(kernel IN LISTS ARGN)
    foreach(set IN LISTS sets)
      set(target farfell_objects)
      set(body "#include \"${kernel}\" /* NOLINT(bugprone-suspicious-include) */")
      if(FARFELL_INTRINSICS AND NOT set STREQUAL scalar)
        set(target farfell_intrinsics)
        set(body "#include \"base/kernel_prelude.hpp\"\nnamespace ffl_kernel { extern \"C\" {\n${body}\n} }")
      endif()
      string(REGEX REPLACE "\\.c$" "_${set}.c" copy "${CMAKE_CURRENT_BINARY_DIR}/kernels/${kernel}")
      file(CONFIGURE OUTPUT ${copy} CONTENT
        "#define FFL_KERNEL_SET ${set}\n#define FFL_LANES ${${set}_lanes}\n${body}\n")
      set(flags ${${set}_flags})
      # On x86, gcc interleaves independent chains of operations only when asked to.
      if(kernel MATCHES "^noise/(point|sheet)_" AND set MATCHES "^avx" AND CMAKE_C_COMPILER_ID STREQUAL GNU)
        list(APPEND flags -fschedule-insns -fsched-pressure)
      endif()
      # Clang 14 can loop for ever when it packs scalar code into WebAssembly's vectors.
      if(set STREQUAL scalar AND FARFELL_IS_WASM)
        list(APPEND flags -fno-slp-vectorize)
      endif()
      set_source_files_properties(${copy} PROPERTIES COMPILE_OPTIONS "${flags}")
      target_sources(${target} PRIVATE ${copy})
    endforeach()
  endforeach()
endfunction()
