/* Users' kernels while they are queued or running. */
#ifndef ART_RUNTIME_KERNEL_H
#define ART_RUNTIME_KERNEL_H

#include <setjmp.h>
#include <stdatomic.h>

#include "ascendrt.h"
#include "runtime/task.h"
#include "runtime/workers.h"

/* The arguments of a kernel's task. What is not atomic or constant needs the runtime lock. */
typedef struct art_kernel {
    art_link link;     /* among those that have not ended, oldest first */
    art_link running;  /* among those that have a thread */
    art_link unlisted; /* among those that have no spans and are still in a stream */
    art_job job;
    art_task *task;
    ascendrtKernel entry;
    aclrtFuncHandle function;
    void *args;
    size_t args_size;
    uint32_t blocks;
    uint32_t vector_cores, unified_buffer_size;
    bool checking;

    _Atomic uint32_t claimed, finished; /* blocks */
    _Atomic bool cancelled;
    uint32_t threads, threads_wanted;
    uint32_t claimed_before; /* at the last look */
    uint64_t timeout, failed_at;
    uint32_t at_barrier, barrier_size;
    uint64_t barriers_passed;

    uint64_t epoch, newest_allocation; /* at the launch */
    art_list freed_blocks;             /* that it may still touch */
} art_kernel;

/* The block that a thread is running. */
typedef struct art_running_block {
    art_kernel *kernel;
    uint32_t index;
    sigjmp_buf exit;
    char cause[512]; /* why it left early; empty if the kernel had failed already */
} art_running_block;

/* Brings threads until `blocks` can run at once. */
void art_kernel_widen(art_kernel *kernel, uint32_t blocks);

/* Leaves the thread's block, releasing the lock if it is held. */
__attribute__((noreturn, format(printf, 1, 2))) void art_block_leave(const char *format, ...);

/* Lets go of a freed block once no kernel that was launched during its life can touch it. */
void art_release_after_kernels(art_block *block);

/* Whether a kernel without spans, submitted before task `number`, is still in its stream. */
bool art_any_kernel_without_spans(uint64_t number);
void art_kernel_timeout_reset(void);
void art_kernels_after_fork(void);

#endif
