/* What the checker remembers of each allocation. */
#ifndef ART_CHECK_ALLOCATION_H
#define ART_CHECK_ALLOCATION_H

#include "check/clock.h"
#include "check/finding.h"
#include "check/runs.h"
#include "runtime/device.h"
#include "runtime/queue.h"
#include "runtime/state.h"

typedef struct art_allocation {
    art_link link;
    art_block *block;

    /* races.c: accesses that something may yet conflict with, oldest first */
    struct art_access *accesses;
    size_t access_count, access_capacity;
    uint64_t pruned_at;
    bool several_slots;

    /* written.c: a bit for each byte. Without the bits, all_written says it for every byte. */
    uint64_t *written;
    bool all_written;
    bool written_unseen;     /* it is managed, or copied from memory that may have been */
    uint64_t writers_before; /* how many unseen ones there had been when it was allocated */

    /* order.c: words that streams signal through */
    struct art_word *words;
    size_t word_count, word_capacity;
} art_allocation;

/* NULL if the checker had no memory to follow this block. */
static inline art_allocation *art_allocation_of(const art_block *block)
{
    return block ? block->note : NULL;
}

/* A task's part in a report. */
static inline art_party art_party_of(const art_task *task, const char *label, const char *argument)
{
    const art_stream *stream = task->stream;
    return (art_party){.label = label,
                       .site = task->site,
                       .argument = argument,
                       .stream = stream ? (int)stream->id : ART_ON_HOST,
                       .device = stream ? stream->context->device : 0,
                       .in_kernel =
                           art_self.block && task->type->role == ART_ROLE_KERNEL && task->started};
}

#endif
