/* The exact bytes of a span, as offsets within its allocation. */
#ifndef ART_CHECK_RUNS_H
#define ART_CHECK_RUNS_H

#include "runtime/task.h"

typedef struct art_range {
    size_t begin, end;
} art_range;

/* Joins runs that touch. The result has a stride of at least its bytes. */
art_runs art_runs_simplify(art_runs runs);

static inline art_range art_runs_bounds(art_runs runs)
{
    return (art_range){runs.offset, runs.offset + (runs.count - 1) * runs.stride + runs.bytes};
}

/* The first bytes that two simplified sets have in common; an empty range if there are none. */
art_range art_runs_overlap(art_runs a, art_runs b);

typedef struct art_run_list {
    art_runs *items; /* simplified. The caller frees them */
    size_t count, capacity;
} art_run_list;

/* For a span that lies within its allocation. Empty if memory has run out. */
art_run_list art_list_runs(const art_task *task, size_t span_index);

#endif
