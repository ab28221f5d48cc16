/* Hooks for the Python extension, which always ships with its library. Not installed. */
#ifndef ART_RUNTIME_BINDING_H
#define ART_RUNTIME_BINDING_H

#include "acl/acl.h"

ASCENDRT_BEGIN_DECLS

/* While `thread` (a pthread_t) is blocked in the runtime, `hook` is called on it about every
 * 50 ms, with no lock held. A non-zero result ends the wait with ACL_ERROR_RT_STREAM_ABORT. */
void ascendrt_set_interrupt_hook(int (*hook)(void), uint64_t thread);

/* Under the checker or the timeline, `hook` is asked for the site of each call, on the calling
 * thread and with no lock held. `caller` is the call's return address, or NULL for a trapped
 * memory access (then the hook runs in a signal handler). It writes a file name and returns the
 * line, or returns 0 to have the C caller used. */
void ascendrt_set_site_hook(uint32_t (*hook)(const void *caller, char *file, size_t capacity));

/* Tasks are numbered in order of submission. Every task below the oldest has ended. */
uint64_t ascendrt_newest_task(void);
uint64_t ascendrt_oldest_task(void);

/* Changes with every ascendrtReset, and in a forked child: older handles and addresses are void. */
uint64_t ascendrt_epoch(void);

/* The calling thread's context, or 0. */
uintptr_t ascendrt_current_context(void);

/* Whether this is a handle of any kind that has not been destroyed. */
int32_t ascendrt_is_live(uintptr_t handle);

/* The number of the live allocation that holds `address`, or 0. */
uint64_t ascendrt_allocation_number(uintptr_t address);

/* How many allocations and handles the program has yet to release. */
uint64_t ascendrt_live_objects(void);

/* For the end of a test: waits until every stream is idle or blocked, without ordering anything.
 * Work that is still unfinished after `timeout` milliseconds is reported as a leak. */
void ascendrt_settle(int32_t timeout);

/* Until the findings are next cleared, new ones are recorded but not printed. */
void ascendrt_silence_findings(void);

typedef struct ascendrt_info {
    const char *error; /* why the settings are bad, or NULL */
    const char *version, *soc, *isa;
    uint32_t devices, threads;
    uint64_t memory;
    int32_t checking;
} ascendrt_info;

void ascendrt_get_info(ascendrt_info *info);

ASCENDRT_END_DECLS

#endif
