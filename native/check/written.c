#include "check/written.h"

#include <stdlib.h>
#include <string.h>

/* A NaN as binary16, bfloat16, binary32 and binary64, and unlike any integer that programs use. */
#define POISON UINT32_C(0x7FF5FFA5)

static uint64_t unseen_writers;

void art_note_unseen_writer(void)
{
    unseen_writers++;
}

void art_poison(art_allocation *allocation)
{
    const art_block *block = allocation->block;
    allocation->writers_before = unseen_writers;
    allocation->all_written = block->internal || block->arena->kind == ART_PINNED_MEMORY;
    allocation->written_unseen = block->arena->kind == ART_MANAGED_MEMORY;
    uint32_t *words = (uint32_t *)art_block_view(block, block->base);
    const size_t count =
        block->internal ? 0 : art_min(block->padded, ART_POISONED_BYTES) / sizeof *words;
    for (size_t i = 0; i < count; i++) words[i] = POISON;
}

static bool may_be_written_unseen(const art_allocation *allocation)
{
    return allocation->written_unseen || allocation->writers_before != unseen_writers ||
           art_clocks_incomplete;
}

/* The first byte in [from, end) whose state is `written`; `end` if there is none. */
static size_t find(const art_allocation *allocation, size_t from, size_t end, bool written)
{
    if (!allocation->written) return allocation->all_written == written ? from : end;
    for (; from < end; from = (from | 63) + 1) {
        const uint64_t bits =
            (written ? allocation->written[from / 64] : ~allocation->written[from / 64]) >>
            from % 64;
        if (bits) return art_min(end, from + (size_t)__builtin_ctzll(bits));
    }
    return end;
}

static void set_all(art_allocation *allocation, bool written)
{
    free(allocation->written);
    allocation->written = NULL;
    allocation->all_written = written;
}

static void set(art_allocation *allocation, size_t begin, size_t end, bool written)
{
    if (begin == end || (!allocation->written && allocation->all_written == written)) return;
    if (begin == 0 && end >= allocation->block->size) {
        set_all(allocation, written);
        return;
    }
    if (!allocation->written) {
        const size_t words = art_ceil_div(allocation->block->padded, 64);
        allocation->written = calloc(words, sizeof(uint64_t));
        if (allocation->written && allocation->all_written)
            memset(allocation->written, 0xFF, words * sizeof(uint64_t));
        allocation->all_written = !allocation->written;
    }
    for (; allocation->written && begin < end; begin = (begin | 63) + 1) {
        const uint64_t mask = (UINT64_MAX >> (64 - art_min(64, end - begin))) << begin % 64;
        allocation->written[begin / 64] = written ? allocation->written[begin / 64] | mask
                                                  : allocation->written[begin / 64] & ~mask;
    }
}

static bool is_all_written(const art_allocation *allocation)
{
    return allocation->all_written && !allocation->written;
}

typedef art_range range_search(const art_allocation *allocation, size_t begin, size_t end);

static art_range find_unwritten(const art_allocation *allocation, size_t begin, size_t end)
{
    begin = find(allocation, begin, end, false);
    return (art_range){begin, find(allocation, begin, end, true)};
}

static art_range find_poison(const art_allocation *allocation, size_t begin, size_t end)
{
    const uint32_t *words =
        (const uint32_t *)art_block_view(allocation->block, allocation->block->base);
    size_t first = art_ceil_div(begin, sizeof *words);
    while (first < end / sizeof *words && words[first] != POISON) first++;
    size_t last = first;
    while (last < end / sizeof *words && words[last] == POISON) last++;
    return (art_range){first * sizeof *words, last * sizeof *words};
}

/* The first range that `search` finds in the runs, leaving out what is past the allocation's size.
 */
static art_range search_runs(const art_allocation *allocation, const art_run_list *runs,
                             range_search *search)
{
    for (const art_runs *each = runs->items; each && each < runs->items + runs->count; each++) {
        for (size_t i = 0, begin = each->offset; i < each->count && begin < allocation->block->size;
             i++, begin += each->stride) {
            const art_range found =
                search(allocation, begin, art_min(begin + each->bytes, allocation->block->size));
            if (found.begin < found.end) return found;
        }
    }
    return (art_range){0, 0};
}

static void report(const art_allocation *allocation, const art_task *task, const char *argument,
                   art_range bytes)
{
    const art_mistake mistake = {ART_UNINITIALIZED_READ,
                                 allocation->block,
                                 bytes.begin,
                                 bytes.end - bytes.begin,
                                 art_party_of(task, "read", argument),
                                 .cause =
                                     "new device memory holds whatever was there before, not zeros",
                                 .fix = "copy data in, or call aclrtMemset, before this call"};
    art_report(&mistake, "%s reads device memory that nothing wrote", task->name);
}

void art_check_read(art_allocation *allocation, art_task *task, size_t span_index,
                    const art_run_list *runs)
{
    art_span *span = &task->spans[span_index];
    if (is_all_written(allocation) || span->access & (ART_COPIED | ART_SIGNAL)) return;
    const art_range unwritten = search_runs(allocation, runs, find_unwritten);
    if (unwritten.end && may_be_written_unseen(allocation))
        span->access |= ART_SUSPECT;
    else if (unwritten.end)
        report(allocation, task, span->name, unwritten);
}

void art_confirm_reads(const art_task *task)
{
    for (size_t i = 0; i < task->span_count; i++) {
        const art_allocation *allocation = art_allocation_of(task->blocks[i]);
        if (!allocation || !(task->spans[i].access & ART_SUSPECT)) continue;
        art_run_list runs = art_list_runs(task, i);
        const art_range poisoned = search_runs(allocation, &runs, find_poison);
        if (poisoned.end) report(allocation, task, task->spans[i].name, poisoned);
        free(runs.items);
    }
}

void art_check_kernel_read(const art_allocation *allocation, const art_task *task,
                           const char *operation, art_runs runs)
{
    /* Kernels copy whole aligned tiles, ragged edge and all, so only a read of nothing else counts.
     */
    const size_t end = art_min(runs.offset + runs.bytes, allocation->block->size);
    const art_range poisoned = find_poison(allocation, runs.offset, art_min(end, runs.offset + 8));
    if (poisoned.begin == poisoned.end || poisoned.begin >= runs.offset + 4) return;
    if (find_poison(allocation, runs.offset, end).end + 4 > end)
        report(allocation, task, operation, (art_range){runs.offset, end});
}

static void carry(art_allocation *to, const art_task *task, const art_allocation *from,
                  const art_span *source)
{
    const art_runs shape = task->spans[0].runs;
    const size_t to_origin = (size_t)((const char *)task->spans[0].base - to->block->base);
    const size_t from_origin = (size_t)((const char *)source->base - from->block->base);
    to->written_unseen |= may_be_written_unseen(from);
    for (size_t row = 0; row < shape.count; row++) {
        const size_t begin = from_origin + row * source->runs.stride;
        const size_t shift = to_origin + row * shape.stride - begin;
        bool written = true;
        for (size_t at = begin; at < begin + shape.bytes; written = !written) {
            const size_t next = find(from, at, begin + shape.bytes, !written);
            set(to, at + shift, next + shift, written);
            at = next;
        }
    }
}

void art_note_write(art_allocation *allocation, const art_task *task, const art_run_list *runs)
{
    if (allocation->block->arena->kind == ART_PINNED_MEMORY) return;
    for (size_t i = 1; i < task->span_count; i++) {
        const art_allocation *source =
            task->spans[i].access & ART_COPIED ? art_allocation_of(task->blocks[i]) : NULL;
        if (!source || is_all_written(source) || task->spans[0].list_runs ||
            task->spans[i].list_runs)
            continue;
        const art_runs to = task->spans[0].runs;
        const art_runs from = task->spans[i].runs;
        if (task->blocks[0] != allocation->block || to.bytes != from.bytes ||
            to.count != from.count)
            continue;
        carry(allocation, task, source, &task->spans[i]);
        return;
    }
    for (const art_runs *each = runs->items; each && each < runs->items + runs->count; each++)
        for (size_t i = 0, begin = each->offset; i < each->count && !is_all_written(allocation);
             i++, begin += each->stride)
            set(allocation, begin, begin + each->bytes, true);
}
