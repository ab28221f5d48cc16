/* What a running block of a kernel can ask of the runtime. */
#include "ascendrt/block.h"

#include <sched.h>

#include "os/parallel.h"
#include "runtime/kernel.h"
#include "runtime/memory.h"
#include "runtime/observer.h"
#include "runtime/queue.h"
#include "runtime/state.h"
#include "runtime/wait.h"

void ascendrt_block_core(ascendrt_core *core)
{
    if (!core) return;
    *core = (ascendrt_core){0};
    if (!art_self.block) return;
    const art_kernel *kernel = art_self.block->kernel;
    /* The start of the scratch memory is for library tasks, which a kernel may run too. */
    char *buffer = (char *)art_thread_scratch() + ART_SCRATCH_BYTES / 2;
    *core = (ascendrt_core){buffer, kernel->unified_buffer_size, kernel->vector_cores,
                            kernel->checking};
}

void ascendrt_block_fail(const char *cause)
{
    if (!art_self.block) __builtin_trap(); /* device code that the host called: it cannot return */
    art_block_leave("%s", cause && *cause ? cause : "it failed");
}

static void leave_if_cancelled(const art_kernel *kernel)
{
    if (kernel->cancelled) art_block_leave("%s", "");
}

typedef struct arrival {
    const art_kernel *kernel;
    uint64_t barriers_passed;
} arrival;

static bool barrier_is_hopeless(const art_kernel *kernel)
{
    return kernel->blocks - kernel->finished < kernel->barrier_size;
}

static bool barrier_is_settled(const void *subject)
{
    const arrival *arrived = subject;
    const art_kernel *kernel = arrived->kernel;
    return kernel->barriers_passed != arrived->barriers_passed || kernel->cancelled ||
           barrier_is_hopeless(kernel);
}

void ascendrt_block_barrier(uint32_t blocks)
{
    if (!art_self.block) return;
    art_kernel *kernel = art_self.block->kernel;
    const uint32_t size = blocks ? blocks : kernel->blocks;
    if (size > kernel->blocks)
        art_block_leave("it waits at a barrier for %u blocks, but only %u were launched", size,
                        kernel->blocks);
    if (size > kernel->vector_cores)
        art_block_leave("it waits at a barrier for %u blocks, but the chip runs only %u at once",
                        size, kernel->vector_cores);
    art_lock();
    const arrival arrived = {kernel, kernel->barriers_passed};
    kernel->barrier_size = size;
    if (++kernel->at_barrier >= size) {
        kernel->at_barrier = 0;
        kernel->barriers_passed++;
        art_wake_waiters();
    }
    art_kernel_widen(kernel, size);
    art_wait(&(art_condition){
        .holds = barrier_is_settled, .subject = &arrived, .deadline = ART_NEVER, .passive = true});
    leave_if_cancelled(kernel);
    if (kernel->barriers_passed == arrived.barriers_passed)
        art_block_leave(
            "it waits at a barrier for %u blocks, but %u have ended without coming to it", size,
            (unsigned)kernel->finished);
    art_unlock();
}

void ascendrt_block_yield(void)
{
    if (!art_self.block) return;
    art_kernel *kernel = art_self.block->kernel;
    leave_if_cancelled(kernel);
    if (kernel->claimed < kernel->blocks) {
        art_lock();
        art_kernel_widen(kernel, (uint32_t)art_min(kernel->threads + 1, kernel->vector_cores));
        art_unlock();
    }
    sched_yield();
}

static bool within(const void *address, size_t extent, const void *base, size_t size)
{
    return art_size_add((uintptr_t)address - (uintptr_t)base, extent) <= size;
}

ascendrt_range ascendrt_block_access(const char *operation, ascendrtAccess access,
                                     const void *address, size_t bytes, size_t stride, size_t count)
{
    const ascendrt_range none = {0, 0};
    const size_t extent = art_span_strided(operation, access, address, bytes, stride, count).extent;
    if (!art_self.block || !extent) return none;
    art_kernel *kernel = art_self.block->kernel;
    leave_if_cancelled(kernel);
    const size_t args_size = art_round_up(kernel->args_size, 64);
    if (within(address, extent, kernel->args, args_size))
        return (ascendrt_range){(uintptr_t)kernel->args, (uintptr_t)kernel->args + args_size};

    art_lock();
    leave_if_cancelled(kernel);
    art_block *block = art_block_find(address);
    if (!block || block->arena->kind == ART_PINNED_MEMORY) {
        if (!art_is_mapped(address, extent))
            art_block_leave("%s touches %zu bytes at %p, which is not device memory", operation,
                            extent, address);
        art_unlock();
        return none;
    }
    const size_t offset = (uintptr_t)address - (uintptr_t)block->base;
    ART_NOTIFY(kernel_accessed, kernel->task, operation, access, block,
               (art_runs){offset, bytes, stride, count});
    if (block->state != ART_BLOCK_LIVE && block->freed_after < kernel->task->number)
        art_block_leave("%s touches %p, which was freed before the launch", operation, address);
    if (!within(address, extent, block->base, block->padded))
        art_block_leave("%s touches %zu bytes at offset %td of an allocation of %zu", operation,
                        extent, (ptrdiff_t)offset, block->size);
    const ascendrt_range whole = {(uintptr_t)block->base, (uintptr_t)block->base + block->padded};
    art_unlock();
    return kernel->checking ? none : whole;
}

static void remark(art_remark kind, const char *what, const char *fix)
{
    const art_kernel *kernel = art_self.block ? art_self.block->kernel : NULL;
    if (!kernel || !kernel->checking || !what) return;
    art_lock();
    if (kernel->epoch == art_epoch()) ART_NOTIFY(remark, kind, &kernel->task->site, what, fix);
    art_unlock();
}

void ascendrt_block_out_of_bounds(const char *what, const char *fix)
{
    remark(ART_REMARK_OUT_OF_BOUNDS, what, fix);
}

void ascendrt_block_warn(const char *what, const char *fix)
{
    remark(ART_REMARK_HARDWARE_DIFFERS, what, fix);
}
