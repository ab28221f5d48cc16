/* The submit gate: all that a library routine needs from the runtime.
 *
 * A routine checks its arguments, lists its spans and submits. Pointer validation, the checker,
 * injected faults and the timeline follow from that. Everything here is called inside ART_ENTER,
 * and leaves a message when it fails. */
#ifndef ART_RUNTIME_GATE_H
#define ART_RUNTIME_GATE_H

#include "os/cpu.h"
#include "runtime/call.h"
#include "runtime/span.h"

/* Runs without the lock, in the default floating-point environment, and cannot fail.
 * data[i] is where to find span i (NULL if unused). Under the checker that is not the address
 * that the user gave, so `args` holds numbers and never pointers to the user's memory. */
typedef void art_task_fn(const void *args, void *const *data);

typedef struct art_work {
    art_task_fn *run;
    const void *args; /* copied, as the spans are */
    size_t args_size;
    const art_span *spans;
    size_t span_count;
    size_t temporary_bytes; /* host memory that the task gets as data[span_count] */
} art_work;

/* `args` is a struct and `spans` an array. */
#define ART_WORK(run, args, spans) \
    (&(art_work){run, &(args), sizeof(args), spans, ART_COUNT(spans), 0})

/* Queues the work; NULL is the default stream. A span that is not usable memory does not fail
 * here: as on hardware, the task does, with ACL_ERROR_RT_VECTOR_CORE_EXCEPTION at the next wait.
 * Nor does a context that has stopped on a failure; the next wait reports that too. What does
 * fail is a stale or foreign stream, a missing context, and ACL_ERROR_RT_MEMORY_ALLOCATION. */
aclError art_submit(aclrtStream stream, const art_work *work);

/* art_submit and art_synchronize in one, and much cheaper than both on an idle stream. */
aclError art_submit_and_wait(aclrtStream stream, const art_work *work);

/* What aclrtSynchronizeStream does. Releases the lock while it waits. */
aclError art_synchronize(aclrtStream stream);

/* Runs the work now, on the host and outside any stream, as a synchronous copy does. A bad span
 * gives ACL_ERROR_RT_PARAM_INVALID and nothing runs. Releases the lock meanwhile. */
aclError art_run_now(const art_work *work);

/* The runtime's own checks, for calls whose list of checks names them. */
aclError art_check_context(void);              /* the thread has a current context */
aclError art_check_stream_handle(aclrtStream); /* NULL, or a live stream */
aclError art_check_stream_owner(aclrtStream);  /* both, and it is that context's stream */
aclError art_check_stream_usable(aclrtStream); /* all three, and the context has not stopped */

/* Whether `pointer` is in device memory, live or freed. */
bool art_is_device_memory(const void *pointer);

/* For an extent that only the task will know: the bytes from `pointer` to the end of its live
 * allocation or mapped range, or else 0. */
size_t art_bytes_from(const void *pointer);

/* Called by such a task, on the thread that it started on, to fail as a bad span would have. */
void art_refuse_extent(const char *name, size_t needed, size_t available);

/* Device memory that a handle owns. It counts against the device's capacity but is never reported
 * as a leak. Freeing is silent about NULL and about memory that went with its device. */
typedef struct art_workspace {
    void *base;
    size_t size;
    uint64_t serial;
} art_workspace;

aclError art_workspace_allocate(size_t size, art_workspace *workspace);
void art_workspace_free(art_workspace *workspace);

/* Whether the current device has room for `size` more bytes. */
aclError art_check_device_room(size_t size);

/* Warns under the checker that the vendor's library would not give this call's result.
 * A task may call it too, on the thread that it started on. */
void art_hardware_differs(const char *format, ...) __attribute__((format(printf, 1, 2)));

enum { ART_ON_A2 = 1, ART_ON_950 = 2 }; /* Atlas A2 and A3; Ascend 950 */

/* Warns in the same way if the user chose a SoC, and the vendor has this call only on others. */
void art_vendor_has(unsigned families);

/* Changes with every ascendrtReset and in a forked child, for state that has no handle. */
uint64_t art_epoch(void);

/* The index into ART_VARIANTS. Tasks may call this too. */
art_isa art_active_isa(void);

#endif
