/* A span: the memory that one argument of a task reads or writes. */
#ifndef ART_RUNTIME_SPAN_H
#define ART_RUNTIME_SPAN_H

#include "os/size.h"

enum {
    ART_READ = 1,
    ART_WRITE = 2,
    ART_UPDATE = ART_READ | ART_WRITE,
    ART_HOST_OK = 4,  /* may be host memory of any class */
    ART_COPIED = 8,   /* read only to be moved, run for run, to the task's first span */
    ART_SIGNAL = 16,  /* a word that streams signal through, so its accesses do not race */
    ART_SUSPECT = 32, /* set by the checker: it may read what nothing wrote */
    ART_ATOMIC = 64,  /* set by the checker: an update that does not race with its like */
};

/* `count` runs of `bytes`, the first at `offset` from the span's base, one every `stride` bytes. */
typedef struct art_runs {
    size_t offset, bytes, stride, count;
} art_runs;

typedef struct art_run_sink {
    void (*add)(struct art_run_sink *sink, art_runs runs);
} art_run_sink;

typedef struct art_span {
    const char *name; /* the argument's */
    unsigned access;
    const void *base; /* the lowest address */
    size_t extent;    /* up to the last byte touched. 0: the span is unused. SIZE_MAX: overflow */
    art_runs runs;    /* the exact bytes, without padding or gaps... */
    /* ...unless this is set, to list them in any order from the task's arguments. Only the checker
     * calls it, and only for a span that lies within its allocation. */
    void (*list_runs)(const void *args, size_t span_index, art_run_sink *sink);
} art_span;

static inline art_span art_span_strided(const char *name, unsigned access, const void *base,
                                        size_t bytes, size_t stride, size_t count)
{
    const size_t extent = bytes && count ? art_size_add(art_size_mul(stride, count - 1), bytes) : 0;
    return (art_span){name, access, base, extent, {0, bytes, stride, count}, NULL};
}

static inline art_span art_span_bytes(const char *name, unsigned access, const void *base,
                                      size_t bytes)
{
    return art_span_strided(name, access, base, bytes, bytes, 1);
}

/* A BLAS vector: `base` is the lowest address whatever the sign of `increment`. */
static inline art_span art_span_vector(const char *name, unsigned access, const void *base,
                                       size_t element_size, size_t count, int64_t increment)
{
    const size_t stride = art_size_mul(element_size, art_magnitude(increment));
    return art_span_strided(name, access, base, element_size, stride, count);
}

#endif
