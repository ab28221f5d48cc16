/* One parallel loop, safe from any thread and in a forked child. */
#ifndef ART_OS_PARALLEL_H
#define ART_OS_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

/* Calls body(context, item) once for each item in [0, count), and returns when all have ended.
 *
 * The caller takes part. Each thread starts on its own contiguous share, so repeated loops find
 * their data in the same cache, and then takes what others have left, unless they are about to
 * finish. While another loop has the pool, or if no thread can be started, the caller runs every
 * item. Waking a helper takes about 50 microseconds: pass count = 1 for less work than that. */
void art_parallel_for(size_t count, void (*body)(void *context, size_t item), void *context);

enum { ART_MAX_THREADS = 256 };

/* The most threads that a loop uses, the caller included. */
unsigned art_parallel_threads(void);
void art_parallel_set_threads(unsigned threads);
void art_parallel_after_fork(void);

enum { ART_SCRATCH_BYTES = 4 << 20 };

/* This thread's own ART_SCRATCH_BYTES, page-aligned; untouched pages cost nothing. Tasks may run on
 * a user's small stack, so tiles go here. Never NULL inside a task or a loop body. */
void *art_thread_scratch(void);

#endif
