/* WebAssembly cannot jump out of a call. libpng does so only to give up, after its reason is in an
 * ffl_error, so the program stops there. Its host reads the reason and starts another. */
#ifndef STUDIO_COMMAND_SETJMP_H
#define STUDIO_COMMAND_SETJMP_H

typedef int jmp_buf[1];

#define setjmp(place) ((void)(place), 0)

/* NOLINTNEXTLINE(readability-non-const-parameter): as in standard C. */
static inline _Noreturn void longjmp(jmp_buf place, int value)
{
    (void)place, (void)value;
    __builtin_trap();
}

#endif
