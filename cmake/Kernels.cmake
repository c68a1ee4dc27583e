# Builds each kernel file once for every instruction set that the target processor may have.
# See src/base/simd.h for how the copies are named and chosen.

include(CheckCSourceCompiles)

function(farfell_compiler_defines result condition)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  set(CMAKE_REQUIRED_QUIET ON)
  check_c_source_compiles("#if !(${condition})\n#error no\n#endif\nint yes;" ${result})
endfunction()

farfell_compiler_defines(FARFELL_HAS_V128
  "defined(__GNUC__) && (defined(__SSE2__) || defined(__aarch64__) || defined(__wasm_simd128__))")
# MinGW's gcc cannot align the stack for 32-byte vectors.
farfell_compiler_defines(FARFELL_HAS_AVX
  "defined(__GNUC__) && defined(__x86_64__) && (defined(__clang__) || !defined(_WIN32))")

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

  foreach(kernel IN LISTS ARGN)
    foreach(set IN LISTS sets)
      string(REGEX REPLACE "\\.c$" "_${set}.c" copy "${CMAKE_CURRENT_BINARY_DIR}/kernels/${kernel}")
      file(CONFIGURE OUTPUT ${copy} CONTENT
        "#define FFL_KERNEL_SET ${set}\n#define FFL_LANES ${${set}_lanes}\n#include \"${kernel}\" /* NOLINT(bugprone-suspicious-include) */\n")
      set(flags ${${set}_flags})
      # On x86, gcc interleaves independent chains of operations only when asked to.
      if(kernel MATCHES "^noise/(point|sheet)_" AND set MATCHES "^avx" AND CMAKE_C_COMPILER_ID STREQUAL GNU)
        list(APPEND flags -fschedule-insns -fsched-pressure)
      endif()
      set_source_files_properties(${copy} PROPERTIES COMPILE_OPTIONS "${flags}")
      target_sources(farfell_objects PRIVATE ${copy})
    endforeach()
  endforeach()
endfunction()
