/* The part of the extension that is written by hand: where the runtime calls into Python. */
#ifndef ASCENDRT_PYTHON_HOOKS_H
#define ASCENDRT_PYTHON_HOOKS_H

#include <stdint.h>

/* Lets signals end the main thread's waits, and gives calls their Python file and line. */
void hooks_install(uint64_t main_thread);

/* A callback that passes its argument to `target`, or does nothing once the interpreter is gone. */
uintptr_t hooks_guard(void (*target)(uintptr_t));

#endif
