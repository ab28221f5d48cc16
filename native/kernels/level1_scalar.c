/* The reference for every instruction set, and the path that all of them take to map strides.
 * Each loop is written once and inlined for constant arguments, which removes its switches. */
#include <math.h>

#include "kernels/formats.h"
#include "kernels/level1.h"

#define SPECIALIZED static inline __attribute__((always_inline))

typedef struct number {
    float real, imag;
} number;

SPECIALIZED number load(art_element element, const char *from)
{
    number value = {0, 0};
    uint16_t code;
    if (element == ART_HALF || element == ART_BFLOAT) {
        memcpy(&code, from, sizeof code);
        value.real = element == ART_HALF ? art_widen_f16(code) : art_widen_bf16(code);
    } else {
        memcpy(&value.real, from, sizeof(float));
        if (element == ART_COMPLEX) memcpy(&value.imag, from + sizeof(float), sizeof(float));
    }
    return value;
}

SPECIALIZED void store(art_element element, char *to, number value)
{
    if (element == ART_HALF || element == ART_BFLOAT) {
        const uint16_t code =
            element == ART_HALF ? art_narrow_f16(value.real) : art_narrow_bf16(value.real);
        memcpy(to, &code, sizeof code);
    } else {
        memcpy(to, &value.real, sizeof(float));
        if (element == ART_COMPLEX) memcpy(to + sizeof(float), &value.imag, sizeof(float));
    }
}

static inline number plus(number a, number b)
{
    return (number){a.real + b.real, a.imag + b.imag};
}

static inline number scaled(float factor, number a)
{
    return (number){factor * a.real, factor * a.imag};
}

/* Four products and two sums, with none of the recovery from NaN that C's complex types have. */
static inline number times(number a, number b)
{
    return (number){a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

SPECIALIZED void map_loop(art_map_op op, art_element element, const float k[4], art_vectors v)
{
    const float k0 = k[0], k1 = k[1], k2 = k[2], k3 = k[3];
    const number alpha = {k0, k1};
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < (ptrdiff_t)v.count; i++) {
        char *x = v.x + i * v.x_step, *y = v.y + i * v.y_step;
        const number a = load(element, x), b = load(element, y);
        switch (op) {
        case ART_MAP_ZERO: store(element, x, (number){0, 0}); break;
        case ART_MAP_SCAL: store(element, x, scaled(k0, a)); break;
        case ART_MAP_CSCAL: store(element, x, times(alpha, a)); break;
        case ART_MAP_AXPY: store(element, y, plus(scaled(k0, a), b)); break;
        case ART_MAP_CAXPY: store(element, y, plus(times(alpha, a), b)); break;
        case ART_MAP_COPY: store(element, y, a); break;
        case ART_MAP_SWAP:
            store(element, y, a);
            store(element, x, b);
            break;
        case ART_MAP_ROT:
            store(element, y, plus(scaled(k2, a), scaled(k3, b)));
            store(element, x, plus(scaled(k0, a), scaled(k1, b)));
            break;
        }
    }
}

SPECIALIZED void map_as(art_element element, art_map_op op, const float k[4], art_vectors v)
{
    switch (op) {
    case ART_MAP_ZERO: map_loop(ART_MAP_ZERO, ART_COMPLEX, k, v); break;
    case ART_MAP_SCAL: map_loop(ART_MAP_SCAL, element, k, v); break;
    case ART_MAP_CSCAL: map_loop(ART_MAP_CSCAL, ART_COMPLEX, k, v); break;
    case ART_MAP_AXPY: map_loop(ART_MAP_AXPY, element, k, v); break;
    case ART_MAP_CAXPY: map_loop(ART_MAP_CAXPY, ART_COMPLEX, k, v); break;
    case ART_MAP_COPY: map_loop(ART_MAP_COPY, element, k, v); break;
    case ART_MAP_SWAP: map_loop(ART_MAP_SWAP, element, k, v); break;
    case ART_MAP_ROT: map_loop(ART_MAP_ROT, element, k, v); break;
    }
}

static void map(art_map_op op, const float k[4], const art_vectors *v)
{
    switch (v->element) {
    case ART_FLOAT: map_as(ART_FLOAT, op, k, *v); break;
    case ART_HALF: map_as(ART_HALF, op, k, *v); break;
    case ART_BFLOAT: map_as(ART_BFLOAT, op, k, *v); break;
    case ART_COMPLEX: map_as(ART_COMPLEX, op, k, *v); break;
    }
}

SPECIALIZED art_reduced sum_block(art_reduce_op op, art_element element, art_vectors v)
{
    float lanes[ART_SUM_LANES] = {0};
    for (size_t i = 0; i < v.count; i++) {
        const number a = load(element, v.x + (ptrdiff_t)i * v.x_step);
        const number b = load(element, v.y + (ptrdiff_t)i * v.y_step);
        if (element == ART_COMPLEX) {
            const number term =
                times((number){a.real, op == ART_REDUCE_DOTC ? -a.imag : a.imag}, b);
            lanes[2 * i % ART_SUM_LANES] += term.real;
            lanes[2 * i % ART_SUM_LANES + 1] += term.imag;
        } else {
            lanes[i % ART_SUM_LANES] += op == ART_REDUCE_DOT ? a.real * b.real : fabsf(a.real);
        }
    }
    return art_total_of_lanes(element, lanes, ART_SUM_LANES);
}

SPECIALIZED art_reduced sum_block_of_squares(art_element element, art_vectors v)
{
    double lanes[ART_SQUARE_LANES] = {0};
    for (size_t i = 0; i < v.count; i++) {
        const double value = load(element, v.x + (ptrdiff_t)i * v.x_step).real;
        lanes[i % ART_SQUARE_LANES] += value * value;
    }
    return art_total_of_squares(lanes, ART_SQUARE_LANES);
}

#define SUM_INLINE SPECIALIZED
#include "kernels/level1_sum.h"

static inline float magnitude_at(const art_vectors *v, size_t i)
{
    return fabsf(load(ART_FLOAT, v->x + (ptrdiff_t)i * v->x_step).real);
}

SPECIALIZED art_reduced extreme(art_reduce_op op, art_vectors v)
{
    float best = op == ART_REDUCE_MAX ? 0 : INFINITY;
    for (size_t i = 0; i < v.count; i++) {
        const float magnitude = magnitude_at(&v, i);
        if (op == ART_REDUCE_MAX ? magnitude > best : magnitude < best) best = magnitude;
    }
    return (art_reduced){best, 0};
}

SPECIALIZED art_reduced reduce_as(art_element element, art_reduce_op op, art_vectors v)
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
    while (i < v->count && magnitude_at(v, i) != magnitude) i++;
    return i;
}

static void stream(char *to, const char *from, size_t bytes)
{
    memcpy(to, from, bytes);
}

const art_level1 art_level1_scalar = {map, stream, reduce, find};
