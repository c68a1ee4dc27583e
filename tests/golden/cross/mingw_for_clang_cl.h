/* Lets clang-cl read MinGW's headers in place of Microsoft's, which Debian cannot ship. */
#include <_mingw.h>

/* It is defined away for any compiler but gcc, and clang's own headers need it. */
#undef __attribute__

/* These come after a declarator, where __declspec may not. */
#undef __MINGW_ATTRIB_NORETURN
#undef __MINGW_ATTRIB_DEPRECATED
#undef __MINGW_NOTHROW
#define __MINGW_ATTRIB_NORETURN
#define __MINGW_ATTRIB_DEPRECATED
#define __MINGW_NOTHROW

/* For other compilers MinGW declares its NaN as a double, and defines it as a float. */
#include <math.h>
#undef NAN
#define NAN __builtin_nanf("")

/* Clang's intrin.h declares Microsoft's _setjmp, which differs from MinGW's. The core uses neither. */
#define _INC_SETJMP
typedef int jmp_buf[1];
