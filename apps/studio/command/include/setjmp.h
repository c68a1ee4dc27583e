/* WebAssembly cannot jump out of a call, but its host can. So `longjmp` goes to the innermost
 * `call_until_jump`, whatever its place, and `setjmp` only ever returns 0. */
#ifndef STUDIO_COMMAND_SETJMP_H
#define STUDIO_COMMAND_SETJMP_H

typedef int jmp_buf[1];

#define setjmp(place) ((void)(place), 0)

_Noreturn void longjmp(jmp_buf place, int value);
void call_until_jump(void (*step)(void *), void *user);

#endif
