#include "check/runs.h"

#include "check/clock.h"
#include "os/array.h"

art_runs art_runs_simplify(art_runs runs)
{
    if (runs.count > 1 && runs.stride > runs.bytes) return runs;
    const size_t bytes = (runs.count - 1) * runs.stride + runs.bytes;
    return (art_runs){runs.offset, bytes, bytes, 1};
}

/* The index of the first run that ends after `offset`; it may be past the last. */
static size_t first_ending_after(art_runs runs, size_t offset)
{
    return offset < runs.offset + runs.bytes
               ? 0
               : (offset - runs.offset - runs.bytes) / runs.stride + 1;
}

art_range art_runs_overlap(art_runs a, art_runs b)
{
    /* Each side skips to the other's current run. */
    size_t in_a = first_ending_after(a, b.offset);
    for (size_t steps = 0; in_a < a.count; steps++) {
        const size_t begin_a = a.offset + in_a * a.stride;
        const size_t in_b = first_ending_after(b, begin_a);
        if (in_b >= b.count) break;
        const size_t begin_b = b.offset + in_b * b.stride;
        if (begin_b < begin_a + a.bytes)
            return (art_range){art_max(begin_a, begin_b),
                               art_min(begin_a + a.bytes, begin_b + b.bytes)};
        if (a.stride == b.stride && steps > 2) break; /* they interleave, and will go on doing so */
        in_a = first_ending_after(a, begin_b);
    }
    return (art_range){0, 0};
}

typedef struct collector {
    art_run_sink sink;
    art_run_list list;
    size_t origin;
    bool failed;
} collector;

static void collect(art_run_sink *sink, art_runs runs)
{
    collector *self = (collector *)sink;
    if (!runs.bytes || !runs.count) return;
    runs.offset += self->origin;
    if (art_reserve((void *)&self->list.items, &self->list.capacity, self->list.count + 1,
                    sizeof runs))
        self->list.items[self->list.count++] = art_runs_simplify(runs);
    else
        self->failed = true;
}

art_run_list art_list_runs(const art_task *task, size_t span_index)
{
    const art_span *span = &task->spans[span_index];
    collector self = {.sink = {collect},
                      .origin =
                          (size_t)((const char *)span->base - task->blocks[span_index]->base)};
    if (span->list_runs)
        span->list_runs(task->args, span_index, &self.sink);
    else
        collect(&self.sink, span->runs);
    if (self.failed) self.list.count = 0;
    art_clocks_incomplete |= self.failed;
    return self.list;
}
