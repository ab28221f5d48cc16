/* The checker as an observer: it follows allocations and tasks, and hands each to the checks. */
#include <stdlib.h>

#include "check/host_access.h"
#include "check/leaks.h"
#include "check/observers.h"
#include "check/order.h"
#include "check/pinned.h"
#include "check/races.h"
#include "check/written.h"

static art_list allocations;

static void allocated(art_block *block)
{
    art_allocation *allocation = calloc(1, sizeof *allocation);
    if (!allocation) return;
    allocation->block = block;
    block->note = allocation;
    art_append(&allocations, &allocation->link);
    art_poison(allocation);
}

static void recycled(art_block *block)
{
    art_allocation *allocation = art_allocation_of(block);
    if (!allocation) return;
    art_accesses_free(allocation);
    art_words_free(allocation);
    art_unlink(&allocation->link);
    free(allocation->written);
    free(allocation);
    block->note = NULL;
}

static size_t offset_in(const art_block *block, const void *address)
{
    return (uintptr_t)address - (uintptr_t)block->base;
}

static const char *label_of(unsigned access)
{
    return access & ART_WRITE ? "write" : "read";
}

static void freed(art_block *block)
{
    if (block->arena->kind == ART_PINNED_MEMORY) art_pinned_forget(block);
    if (block->state == ART_BLOCK_RECLAIMED) art_report_leaked_block(block);
    if (block->state == ART_BLOCK_RECLAIMED || block->internal || !block->note ||
        art_check_free(block->note))
        return;
    const art_task *task;
    size_t index;
    if (block->holders == 1 || !art_find_unstamped_use(block, &task, &index)) return;
    const art_span *span = &task->spans[index];
    const size_t offset = offset_in(block, span->base);
    art_report_early_free(block, art_party_of(task, label_of(span->access), span->name),
                          (art_range){offset, art_size_add(offset, span->extent)});
}

static art_party party_of_free(const art_block *block)
{
    return block && block->state != ART_BLOCK_LIVE ? art_host_party("freed", block->freed_at)
                                                   : (art_party){0};
}

static void bad_free(const art_block *block, const char *cause)
{
    const art_mistake mistake = {
        ART_BAD_FREE, block, .here = art_host_party("free", art_current_call()->site),
        .other = party_of_free(block),
        .fix =
            "free each allocation once, by the address that it gave, with the call of its family"};
    art_report(&mistake, "the pointer %s", cause);
}

/* Returns whether the bytes can be followed further: they are in a live block, padding included. */
static bool check_bounds(const art_task *task, const art_block *block, const char *argument,
                         unsigned access, size_t offset, size_t extent)
{
    const art_party use = art_party_of(task, label_of(access), argument);
    if (block->state != ART_BLOCK_LIVE && block->freed_after >= task->number) {
        if (block->state == ART_BLOCK_FREED)
            art_report_early_free(block, use, (art_range){offset, art_size_add(offset, extent)});
        return false;
    }
    if (block->state != ART_BLOCK_LIVE) {
        const art_mistake mistake = {ART_USE_AFTER_FREE,
                                     block,
                                     offset,
                                     extent,
                                     use,
                                     party_of_free(block),
                                     .fix = "free the memory after its last use"};
        art_report(&mistake, "%s uses memory that %s", task->name,
                   block->state == ART_BLOCK_FREED ? "was freed"
                                                   : "went with the reset of its device");
        return false;
    }
    const size_t end = art_size_add(offset, extent);
    if (end <= block->size) return true;
    const art_mistake mistake = {
        ART_OUT_OF_BOUNDS,
        block,
        offset,
        extent,
        use,
        .cause =
            end <= block->padded
                ? "hardware hides this, since the overrun stays inside the allocation's padding"
                : NULL,
        .fix =
            "check that the allocation's size is in bytes, not elements, and counts every stride"};
    if ((ptrdiff_t)offset < 0)
        art_report(&mistake, "%s starts %zu bytes before an allocation", task->name, 0 - offset);
    else
        art_report(&mistake, "%s needs %zu bytes, but %zu were allocated: it goes %zu past the end",
                   task->name, end, block->size, end - block->size);
    return end <= block->padded;
}

static void submitted(art_task *task)
{
    for (size_t i = 0; i < task->span_count; i++) {
        const art_span *span = &task->spans[i];
        const art_block *block = span->extent ? art_block_find(span->base) : NULL;
        if (block)
            check_bounds(task, block, span->name, span->access, offset_in(block, span->base),
                         span->extent);
    }
    art_order_submitted(task);
    art_pinned_submitted(task);
    if (task->type->role != ART_ROLE_KERNEL) return;
    art_note_unseen_writer();
    art_kernel_queued(task);
}

static void check_spans(art_task *task, bool writes)
{
    for (size_t i = 0; i < task->span_count; i++) {
        const art_span *span = &task->spans[i];
        art_allocation *allocation = art_allocation_of(task->blocks[i]);
        if (!allocation || !(span->access & (writes ? ART_WRITE : ART_READ))) continue;
        const art_run_list runs = art_list_runs(task, i);
        if (writes)
            art_note_write(allocation, task, &runs);
        else
            art_check_read(allocation, task, i, &runs);
        if (writes || !(span->access & ART_WRITE))
            art_check_access(allocation, task, span->name, span->access, runs);
        else
            free(runs.items);
    }
}

static void stamped(art_task *task)
{
    art_pinned_stamped(task);
    if (task->failure) return; /* it will touch nothing */
    check_spans(task, false);
    check_spans(task, true);
}

static void started(art_task *task)
{
    art_kernel_started(task);
    if (task->failure) return;
    art_confirm_reads(task);
    art_pinned_started(task);
}

static void ended(art_task *task)
{
    art_pinned_ended(task);
    art_order_ended(task);
}

static void kernel_accessed(art_task *task, const char *operation, unsigned access,
                            art_block *block, art_runs runs)
{
    const size_t extent =
        art_span_strided(operation, access, NULL, runs.bytes, runs.stride, runs.count).extent;
    art_allocation *allocation = art_allocation_of(block);
    if (!check_bounds(task, block, operation, access, runs.offset, extent) || !allocation ||
        !art_stamp_of(task))
        return;
    runs = art_runs_simplify(runs);
    if (access & ART_READ) art_check_kernel_read(allocation, task, operation, runs);
    art_check_kernel_access(allocation, task, operation, access, runs);
}

static void host_saw_stream(const art_stream *stream)
{
    if (art_order_host_saw_stream(stream)) art_pinned_host_learnt();
}

static void host_saw_signal(const art_signal *signal)
{
    if (art_order_host_saw_signal(signal)) art_pinned_host_learnt();
}

static void stream_closed(art_stream *stream)
{
    if (art_order_stream_closed(stream)) art_pinned_host_learnt();
}

static void remark(art_remark kind, const art_site *site, const char *what, const char *fix)
{
    const art_mistake mistake = {kind == ART_REMARK_OUT_OF_BOUNDS ? ART_OUT_OF_BOUNDS
                                                                  : ART_HARDWARE_DIFFERS,
                                 .here = art_host_party("call", *site), .fix = fix};
    art_report(&mistake, "%s", what);
}

static void trapped(art_arena *arena, const char *address, const art_site *site, bool *resolved)
{
    if (arena->kind == ART_PINNED_MEMORY) *resolved = art_pinned_trapped(address, site);
    if (arena->kind == ART_DEVICE_MEMORY) *resolved = art_device_trapped(arena, address, site);
}

static void call_ended(const art_call *call)
{
    (void)call;
    if (allocations.first) art_catch_faults(false); /* the program may have set its own handler */
    art_close_device_memory();
}

static const art_observer checker = {
    .call_ended = call_ended,
    .allocated = allocated,
    .freed = freed,
    .recycled = recycled,
    .bad_free = bad_free,
    .handle_leaked = art_report_leaked_handle,
    .submitted = submitted,
    .started = started,
    .ended = ended,
    .stream_closed = stream_closed,
    .signal_set = art_order_signal_set,
    .signal_freed = art_order_signal_freed,
    .host_saw_stream = host_saw_stream,
    .host_saw_signal = host_saw_signal,
    .kernel_accessed = kernel_accessed,
    .kernel_stopped = art_kernel_stopped,
    .remark = remark,
    .trapped = trapped,
};

const art_observer *art_checker_start(art_text *error)
{
    if (!art_findings_start(error)) return NULL;
    art_order_start(stamped);
    return &checker;
}

void art_checker_stop(void)
{
    art_pinned_forget(NULL);
    ART_EACH(link, &allocations) recycled(ART_OWNER(link, art_allocation, link)->block);
    art_order_stop();
    art_host_access_reset();
    art_findings_reset();
}
