/* Prefetching the inputs of the next tile, spread evenly over the work on this one. Memory is then
 * read all the time, also while the processor shuffles or writes. */
#ifndef ART_KERNELS_TRANSFORM_LOOKAHEAD_H
#define ART_KERNELS_TRANSFORM_LOOKAHEAD_H

#include "kernels/transform_move.h"

/* `count` runs of `bytes`, one in each block. */
typedef struct footprint {
    uintptr_t start;
    size_t bytes, stride, count;
} footprint;

typedef struct lookahead {
    uintptr_t at, end; /* what is left of the current run */
    footprint current, waiting;
    size_t pace; /* bytes to fetch for each strip of work */
    size_t owed;
} lookahead;

ART_INLINE footprint footprint_of(const art_matrix *input, const uint8_t *base, art_tile tile)
{
    const art_tile own = art_input_tile(input, tile);
    const uintptr_t start = (uintptr_t)base + art_matrix_offset(input, own.line, own.position);
    const bool linear = input->order == ART_LINEAR;
    const size_t count = linear ? own.lines : strips_in(own.length), stride = input->stride;
    const size_t bytes =
        art_format_bytes(input->format, linear ? own.length : own.lines * ART_STRIP);
    /* Short runs close together share their cache lines. */
    if (stride < bytes + CACHE_LINE) return (footprint){start, count * stride, 0, count > 0};
    return (footprint){start, bytes, stride, count};
}

/* A run that is not aligned takes one more cache line. */
ART_INLINE size_t fetched_bytes(footprint runs)
{
    return runs.count * (runs.bytes + ((runs.start | runs.stride) % CACHE_LINE ? CACHE_LINE : 0));
}

/* Plans to fetch the inputs of `next` during `strips` of work. */
static lookahead look_ahead(const art_transform_plan *plan, art_tile next, size_t strips)
{
    const art_transform *transform = &plan->transform;
    lookahead ahead = {.current = footprint_of(&transform->a, plan->data.a, next)};
    if (transform->with_b) ahead.waiting = footprint_of(&transform->b, plan->data.b, next);
    ahead.pace = art_ceil_div(fetched_bytes(ahead.current) + fetched_bytes(ahead.waiting), strips);
    return ahead;
}

ART_INLINE void advance(lookahead *ahead, size_t strips)
{
    if (!ahead->pace) return;
    size_t owed = ahead->owed + strips * ahead->pace;
    uintptr_t at = ahead->at, end = ahead->end;
    for (; owed >= CACHE_LINE; owed -= CACHE_LINE, at += CACHE_LINE) {
        if (at >= end) {
            footprint *runs = &ahead->current;
            if (!runs->count) {
                *runs = ahead->waiting;
                ahead->waiting.count = 0;
            }
            if (!runs->count) {
                ahead->pace = 0;
                return;
            }
            at = runs->start & -(uintptr_t)CACHE_LINE;
            end = runs->start + runs->bytes;
            runs->start += runs->stride;
            runs->count--;
        }
        __builtin_prefetch((const void *)at, 0, 2);
    }
    ahead->at = at;
    ahead->end = end;
    ahead->owed = owed;
}

#endif
