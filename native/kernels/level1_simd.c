/* A vector at a time. Reductions gather strides and tails; maps leave them to the scalar kernels.
 * Each loop is written once and inlined for constant arguments, which removes its switches. */
#include <stdbool.h>

#include "kernels/formats_simd.h"
#include "kernels/level1.h"
#include "kernels/simd.h"

enum { MAX_ROUND = 8 }; /* vectors */

/* How many elements fill `numbers` lanes. */
ART_INLINE size_t elements_in(art_element element, size_t numbers)
{
    return element == ART_COMPLEX ? numbers / 2 : numbers;
}

/* The vector that starts at element i. */
ART_INLINE vf32 load(art_element element, const char *base, size_t i)
{
    const char *from = base + i * art_element_size(element);
    if (element == ART_HALF) return vf32_load_f16(from);
    return element == ART_BFLOAT ? vf32_load_bf16(from) : vf32_load(from);
}

ART_INLINE void store(art_element element, char *base, size_t i, vf32 value)
{
    char *to = base + i * art_element_size(element);
    switch (element) {
    case ART_HALF: vf32_store_f16(to, value); break;
    case ART_BFLOAT: vf32_store_bf16(to, value); break;
    default: vf32_store(to, value);
    }
}

/* `real` in the lanes of real parts, and `imag` in those of imaginary parts. */
ART_INLINE vf32 interleave(vf32 real, vf32 imag)
{
    vi32 is_real;
    for (int lane = 0; lane < ART_LANES; lane++) is_real[lane] = lane % 2 - 1;
    return vf32_select(is_real, real, imag);
}

/* (real + i imag) * other, where both lanes of a pair hold the same `real` and `imag`. */
ART_INLINE vf32 times(vf32 real, vf32 imag, vf32 other)
{
    return real * other + interleave(-imag, imag) * vf32_swap_pairs(other);
}

ART_INLINE vf32 combined(const vf32 k[2], vf32 a, vf32 b)
{
    return k[0] * a + k[1] * b;
}

/* Stores the results for the vectors a and b, which came from element i of x and y. */
ART_INLINE void map_vector(art_map_op op, art_element element, const vf32 k[4], vf32 a, vf32 b,
                           char *x, char *y, size_t i)
{
    switch (op) {
    case ART_MAP_ZERO: store(element, x, i, (vf32){0}); break;
    case ART_MAP_SCAL: store(element, x, i, k[0] * a); break;
    case ART_MAP_CSCAL: store(element, x, i, times(k[0], k[1], a)); break;
    case ART_MAP_AXPY: store(element, y, i, k[0] * a + b); break;
    case ART_MAP_CAXPY: store(element, y, i, times(k[0], k[1], a) + b); break;
    case ART_MAP_COPY: store(element, y, i, a); break;
    case ART_MAP_SWAP:
        store(element, y, i, a);
        store(element, x, i, b);
        break;
    case ART_MAP_ROT:
        store(element, y, i, combined(k + 2, a, b));
        store(element, x, i, combined(k, a, b));
        break;
    }
}

/* Every load comes before the first store, and is made only once: together worth 15% in cache. */
ART_INLINE void map_round(art_map_op op, art_element element, const vf32 k[4], art_vectors v,
                          size_t first, size_t vectors)
{
    const size_t width = elements_in(element, ART_LANES);
    vf32 a[MAX_ROUND], b[MAX_ROUND];
#pragma GCC unroll 8
    for (size_t j = 0; j < vectors; j++) {
        a[j] = vf32_in_register(load(element, v.x, first + j * width));
        b[j] = vf32_in_register(load(element, v.y, first + j * width));
    }
#pragma GCC unroll 8
    for (size_t j = 0; j < vectors; j++)
        map_vector(op, element, k, a[j], b[j], v.x, v.y, first + j * width);
}

/* The bulk of a rotation, as a pipeline: x and y are loaded LAG vectors early, and y is stored LAG
 * vectors late. Stores then seldom queue behind six operations on data that has yet to arrive,
 * which is worth 5% from the third cache. A ring of twice the lag needs no moves between registers.
 * Returns how many elements it did. */
ART_INLINE size_t rotate_pipelined(art_element element, const vf32 k[4], art_vectors v)
{
    enum { LAG = 2, RING = 2 * LAG };
    const size_t width = elements_in(element, ART_LANES), lag = LAG * width, ring = RING * width;
    if (v.count < ring) return 0;
    vf32 a[RING], b[RING], late_y[RING];
#pragma GCC unroll 4
    for (size_t j = 0; j < RING; j++) {
        a[j] = load(element, v.x, j * width);
        b[j] = load(element, v.y, j * width);
    }
#pragma GCC unroll 2
    for (size_t j = 0; j < LAG; j++) {
        store(element, v.x, j * width, combined(k, a[j], b[j]));
        late_y[j] = combined(k + 2, a[j], b[j]);
    }
    size_t done = lag;
    for (; done + ring + lag <= v.count; done += ring) {
#pragma GCC unroll 4
        for (size_t j = 0; j < RING; j++) {
            const size_t i = done + j * width, now = (j + LAG) % RING;
            a[j] = vf32_in_register(load(element, v.x, i + lag));
            b[j] = vf32_in_register(load(element, v.y, i + lag));
            store(element, v.y, i - lag, late_y[j]);
            store(element, v.x, i, combined(k, a[now], b[now]));
            late_y[now] = combined(k + 2, a[now], b[now]);
        }
    }
#pragma GCC unroll 2
    for (size_t j = 0; j < LAG; j++) store(element, v.y, done - lag + j * width, late_y[j]);
    return done;
}

/* Returns how many elements it did. */
ART_INLINE size_t map_loop(art_map_op op, art_element element, const float k[4], art_vectors v)
{
    const vf32 splats[4] = {vf32_splat(k[0]), vf32_splat(k[1]), vf32_splat(k[2]), vf32_splat(k[3])};
    const size_t width = elements_in(element, ART_LANES);
    /* A long round needs the registers of AVX-512, and on two vectors it is slower out of cache. */
    const bool on_x_alone = op == ART_MAP_SCAL || op == ART_MAP_CSCAL;
    const size_t round = on_x_alone && ART_VECTOR_BYTES == 64 ? MAX_ROUND : MAX_ROUND / 2;
    size_t i = 0;
    if (op == ART_MAP_ROT && v.x != v.y) { /* in one vector, a late y would replace x */
        i = rotate_pipelined(element, splats, v);
    } else {
        for (; i + round * width <= v.count; i += round * width)
            map_round(op, element, splats, v, i, round);
    }
    for (; i + width <= v.count; i += width) map_round(op, element, splats, v, i, 1);
    return i;
}

ART_INLINE size_t map_as(art_element element, art_map_op op, const float k[4], art_vectors v)
{
    switch (op) {
    case ART_MAP_ZERO: return map_loop(ART_MAP_ZERO, ART_COMPLEX, k, v);
    case ART_MAP_SCAL: return map_loop(ART_MAP_SCAL, element, k, v);
    case ART_MAP_CSCAL: return map_loop(ART_MAP_CSCAL, ART_COMPLEX, k, v);
    case ART_MAP_AXPY: return map_loop(ART_MAP_AXPY, element, k, v);
    case ART_MAP_CAXPY: return map_loop(ART_MAP_CAXPY, ART_COMPLEX, k, v);
    case ART_MAP_COPY: return map_loop(ART_MAP_COPY, element, k, v);
    case ART_MAP_SWAP: return map_loop(ART_MAP_SWAP, element, k, v);
    case ART_MAP_ROT: return map_loop(ART_MAP_ROT, element, k, v);
    }
    return 0;
}

static void map(art_map_op op, const float k[4], const art_vectors *v)
{
    size_t done = 0;
    if (art_vectors_adjacent(v)) {
        switch (v->element) {
        case ART_FLOAT: done = map_as(ART_FLOAT, op, k, *v); break;
        case ART_HALF: done = map_as(ART_HALF, op, k, *v); break;
        case ART_BFLOAT: done = map_as(ART_BFLOAT, op, k, *v); break;
        case ART_COMPLEX: done = map_as(ART_COMPLEX, op, k, *v); break;
        }
    }
    if (done == v->count) return;
    const art_vectors rest = art_vectors_slice(v, done, v->count - done);
    art_level1_scalar.map(op, k, &rest);
}

static void stream(char *to, const char *from, size_t bytes)
{
    size_t done = -(uintptr_t)to % ART_VECTOR_BYTES;
    memcpy(to, from, done < bytes ? done : bytes);
    for (; done + ART_VECTOR_BYTES <= bytes; done += ART_VECTOR_BYTES)
        vf32_stream(to + done, vf32_load(from + done));
    art_stream_fence();
    if (done < bytes) memcpy(to + done, from + done, bytes - done);
}

enum { SUM_VECTORS = ART_SUM_LANES / ART_LANES, ROUND_BYTES = ART_SUM_LANES * sizeof(float) };

ART_INLINE vf32 load_floats_apart(const char *from, ptrdiff_t step)
{
    vf32 vector = {0};
#pragma GCC unroll 16
    for (int lane = 0; lane < ART_LANES; lane++) {
        float value;
        memcpy(&value, from + lane * step, sizeof value);
        vector[lane] = value;
    }
    return vector;
}

/* Makes one round of adjacent elements, in `to`, from those that a strided or ending vector has
 * from `first` on. What is left of `to` is filled with `padding`. */
ART_INLINE void gather(art_element element, char *to, size_t round, const char *base,
                       ptrdiff_t step, size_t first, size_t end, int padding)
{
    const size_t size = art_element_size(element),
                 count = end - first < round ? end - first : round;
    const char *from = base + (ptrdiff_t)first * step;
    if (count == round && element == ART_FLOAT) { /* a load would wait for narrower stores */
        for (size_t i = 0; i < round; i += ART_LANES)
            store(element, to, i, load_floats_apart(from + (ptrdiff_t)i * step, step));
        return;
    }
    if (count < round) memset(to, padding, round * size);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) memcpy(to + i * size, from + (ptrdiff_t)i * step, size);
}

ART_INLINE vf32 term(art_reduce_op op, vf32 a, vf32 b)
{
    if (op == ART_REDUCE_ASUM) return vf32_abs(a);
    if (op == ART_REDUCE_DOT) return a * b;
    const vf32 swapped = vf32_swap_pairs(a), imag = interleave(swapped, a);
    return times(interleave(a, swapped), op == ART_REDUCE_DOTC ? -imag : imag, b);
}

ART_INLINE void add_terms(art_reduce_op op, art_element element, vf32 sums[SUM_VECTORS],
                          const char *x, const char *y, size_t first)
{
#pragma GCC unroll 16
    for (size_t j = 0; j < SUM_VECTORS; j++) {
        const size_t i = first + j * elements_in(element, ART_LANES);
        sums[j] += term(op, load(element, x, i), load(element, y, i));
    }
}

/* Where accumulator j goes when the upper half is added to the lower, again and again. As one
 * loop that unrolls, this keeps the accumulators in registers. */
ART_INLINE unsigned folded(unsigned j)
{
    return j - (1U << (31 - __builtin_clz(j)));
}

ART_INLINE art_reduced sum_block(art_reduce_op op, art_element element, art_vectors v)
{
    const size_t round = elements_in(element, ART_SUM_LANES),
                 direct = art_vectors_adjacent(&v) ? v.count : 0;
    vf32 sums[SUM_VECTORS] = {{0}};
    size_t i = 0;
    for (; i + round <= direct; i += round) add_terms(op, element, sums, v.x, v.y, i);
    for (; i < v.count; i += round) { /* zeros change no lane */
        char x[ROUND_BYTES], y[ROUND_BYTES];
        gather(element, x, round, v.x, v.x_step, i, v.count, 0);
        if (op != ART_REDUCE_ASUM) gather(element, y, round, v.y, v.y_step, i, v.count, 0);
        add_terms(op, element, sums, x, op != ART_REDUCE_ASUM ? y : x, 0);
    }
#pragma GCC unroll 16
    for (unsigned j = SUM_VECTORS - 1; j > 0; j--) sums[folded(j)] += sums[j];
    float lanes[ART_LANES];
    vf32_store(lanes, sums[0]);
    return art_total_of_lanes(element, lanes, ART_LANES);
}

enum { SQUARE_VECTORS = ART_SQUARE_LANES / ART_DOUBLE_LANES };

ART_INLINE void add_squares(art_element element, vf64 sums[SQUARE_VECTORS], const char *x)
{
    float widened[ART_SQUARE_LANES];
    if (element != ART_FLOAT) {
        for (size_t i = 0; i < ART_SQUARE_LANES; i += ART_LANES)
            vf32_store(widened + i, load(element, x, i));
        x = (const char *)widened;
    }
#pragma GCC unroll 16
    for (size_t j = 0; j < SQUARE_VECTORS; j++) {
        const vf64 value = vf64_load_floats(x + j * sizeof(vf32_half));
        sums[j] += value * value;
    }
}

ART_INLINE art_reduced sum_block_of_squares(art_element element, art_vectors v)
{
    const size_t round = ART_SQUARE_LANES, direct = art_vectors_adjacent(&v) ? v.count : 0;
    vf64 sums[SQUARE_VECTORS] = {{0}};
    size_t i = 0;
    for (; i + round <= direct; i += round)
        add_squares(element, sums, v.x + i * art_element_size(element));
    for (; i < v.count; i += round) {
        char x[ROUND_BYTES];
        gather(element, x, round, v.x, v.x_step, i, v.count, 0);
        add_squares(element, sums, x);
    }
#pragma GCC unroll 16
    for (unsigned j = SQUARE_VECTORS - 1; j > 0; j--) sums[folded(j)] += sums[j];
    const vf64 total = sums[0];
    double lanes[ART_DOUBLE_LANES];
    memcpy(lanes, &total, sizeof total);
    return art_total_of_squares(lanes, ART_DOUBLE_LANES);
}

#define SUM_INLINE ART_INLINE
#include "kernels/level1_sum.h"

/* A NaN in `candidate` leaves `best`. */
ART_INLINE vf32 better(art_reduce_op op, vf32 candidate, vf32 best)
{
    return op == ART_REDUCE_MAX ? vf32_max(candidate, best) : vf32_min(candidate, best);
}

enum { SEARCH_VECTORS = 4 };

ART_INLINE void keep_better(art_reduce_op op, vf32 best[SEARCH_VECTORS], const char *x)
{
#pragma GCC unroll 4
    for (size_t j = 0; j < SEARCH_VECTORS; j++)
        best[j] = better(op, vf32_abs(load(ART_FLOAT, x, j * ART_LANES)), best[j]);
}

ART_INLINE art_reduced extreme(art_reduce_op op, art_vectors v)
{
    const size_t round = SEARCH_VECTORS * ART_LANES,
                 direct = art_vectors_adjacent(&v) ? v.count : 0;
    vf32 best[SEARCH_VECTORS];
    for (size_t j = 0; j < SEARCH_VECTORS; j++)
        best[j] = vf32_splat(op == ART_REDUCE_MAX ? 0 : INFINITY);
    size_t i = 0;
    for (; i + round <= direct; i += round) keep_better(op, best, v.x + i * sizeof(float));
    for (; i < v.count; i += round) {
        char x[ROUND_BYTES];
        gather(ART_FLOAT, x, round, v.x, v.x_step, i, v.count, 0xFF); /* NaNs */
        keep_better(op, best, x);
    }
    for (size_t j = 1; j < SEARCH_VECTORS; j++) best[0] = better(op, best[j], best[0]);
    float result = best[0][0];
    for (int lane = 1; lane < ART_LANES; lane++) {
        const float other = best[0][lane];
        if (op == ART_REDUCE_MAX ? other > result : other < result) result = other;
    }
    return (art_reduced){result, 0};
}

ART_INLINE art_reduced reduce_as(art_element element, art_reduce_op op, art_vectors v)
{
    switch (op) {
    case ART_REDUCE_DOT: return sum(ART_REDUCE_DOT, element, v);
    case ART_REDUCE_DOTU: return sum(ART_REDUCE_DOTU, ART_COMPLEX, v);
    case ART_REDUCE_DOTC: return sum(ART_REDUCE_DOTC, ART_COMPLEX, v);
    case ART_REDUCE_ASUM: return sum(ART_REDUCE_ASUM, ART_FLOAT, v);
    case ART_REDUCE_MAX: return extreme(ART_REDUCE_MAX, v);
    case ART_REDUCE_MIN: return extreme(ART_REDUCE_MIN, v);
    case ART_REDUCE_SQUARES: break;
    }
    return sum(ART_REDUCE_SQUARES, element, v);
}

static art_reduced reduce(art_reduce_op op, const art_vectors *v)
{
    if (v->element == ART_HALF) return reduce_as(ART_HALF, op, *v);
    if (v->element == ART_BFLOAT) return reduce_as(ART_BFLOAT, op, *v);
    return reduce_as(ART_FLOAT, op, *v);
}

static size_t find(float magnitude, const art_vectors *v)
{
    size_t i = 0;
    if (art_vectors_adjacent(v)) {
        while (i + ART_LANES <= v->count &&
               !vi32_any(vf32_abs(load(ART_FLOAT, v->x, i)) == vf32_splat(magnitude)))
            i += ART_LANES;
    }
    const art_vectors rest = art_vectors_slice(v, i, v->count - i);
    return i + art_level1_scalar.find(magnitude, &rest);
}

const art_level1 ART_VARIANT(art_level1) = {map, stream, reduce, find};
