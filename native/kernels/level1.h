/* The arithmetic of BLAS level 1, on one thread. */
#ifndef ART_KERNELS_LEVEL1_H
#define ART_KERNELS_LEVEL1_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "kernels/dispatch.h"
#include "os/size.h"

/* The 16-bit types are widened to binary32, and each result is narrowed once. */
typedef enum art_element { ART_FLOAT, ART_HALF, ART_BFLOAT, ART_COMPLEX } art_element;

static inline size_t art_element_size(art_element element)
{
    if (element == ART_COMPLEX) return 8;
    return element == ART_FLOAT ? 4 : 2;
}

/* Element i of x is at x + i * x_step. Steps are in bytes and may be negative or zero, and no
 * alignment is needed. An operation on x alone is given x as y too. */
typedef struct art_vectors {
    art_element element;
    size_t count;
    char *x, *y;
    ptrdiff_t x_step, y_step;
} art_vectors;

static inline bool art_vectors_adjacent(const art_vectors *v)
{
    const ptrdiff_t size = (ptrdiff_t)art_element_size(v->element);
    return v->x_step == size && v->y_step == size;
}

static inline art_vectors art_vectors_slice(const art_vectors *whole, size_t first, size_t count)
{
    art_vectors slice = *whole;
    slice.count = count;
    slice.x += (ptrdiff_t)first * whole->x_step;
    slice.y += (ptrdiff_t)first * whole->y_step;
    return slice;
}

/* At most `count` elements, from `first`. */
static inline art_vectors art_vectors_up_to(const art_vectors *whole, size_t first, size_t count)
{
    return art_vectors_slice(whole, first, art_min(count, whole->count - first));
}

/* Element-wise operations, with coefficients k. Every product is rounded before it is added. */
typedef enum art_map_op {
    ART_MAP_ZERO,  /* x = 0 + 0i */
    ART_MAP_SCAL,  /* x = k0 x */
    ART_MAP_CSCAL, /* x = (k0 + i k1) x */
    ART_MAP_AXPY,  /* y = k0 x + y */
    ART_MAP_CAXPY, /* y = (k0 + i k1) x + y */
    ART_MAP_COPY,  /* y = x */
    ART_MAP_SWAP,  /* (x, y) = (y, x) */
    ART_MAP_ROT,   /* (x, y) = (k0 x + k1 y, k2 x + k3 y) */
} art_map_op;

typedef enum art_reduce_op {
    ART_REDUCE_DOT,     /* the sum of x y */
    ART_REDUCE_DOTU,    /* the same, complex */
    ART_REDUCE_DOTC,    /* the sum of conj(x) y */
    ART_REDUCE_ASUM,    /* the sum of |x| */
    ART_REDUCE_SQUARES, /* the sum of x x, in binary64, where it cannot overflow or vanish */
    ART_REDUCE_MAX,     /* the largest |x| that is not NaN, or else 0 */
    ART_REDUCE_MIN,     /* the smallest, or else infinity */
} art_reduce_op;

typedef struct art_reduced {
    double real, imag;
} art_reduced;

/* The only complex reductions are DOTU and DOTC; 16-bit elements go with SCAL, AXPY, ROT, DOT and
 * SQUARES. The scalar variant takes the elements strictly in order, so it alone may be given
 * vectors that overlap without being the same. */
typedef struct art_level1 {
    void (*map)(art_map_op op, const float k[4], const art_vectors *vectors);
    /* A memcpy whose stores go past the cache, and so need not read what they replace. */
    void (*stream)(char *to, const char *from, size_t bytes);
    art_reduced (*reduce)(art_reduce_op op, const art_vectors *vectors);
    /* The index of the first float of that magnitude in x, or else the count. */
    size_t (*find)(float magnitude, const art_vectors *vectors);
} art_level1;

ART_DECLARE_VARIANTS(art_level1, art_level1);

/* The order of a sum, whatever the width of the registers. Within a block of x, number i goes to
 * lane i modulo the number of lanes, and then the upper half of the lanes is added to the lower,
 * again and again. Blocks are added in order, in binary64, so that rounding errors do not grow with
 * the count. A complex element is two numbers. */
enum { ART_BLOCK_BYTES = 32 << 10, ART_SUM_LANES = 64, ART_SQUARE_LANES = 32 };

static inline size_t art_block_elements(art_element element)
{
    return ART_BLOCK_BYTES / art_element_size(element);
}

static inline art_reduced art_reduced_plus(art_reduced a, art_reduced b)
{
    return (art_reduced){a.real + b.real, a.imag + b.imag};
}

static inline art_reduced art_total_of_lanes(art_element element, float *lanes, int count)
{
#pragma GCC unroll 8
    for (int half = count / 2; half >= 2; half /= 2) {
#pragma GCC unroll 8
        for (int lane = 0; lane < half; lane++) lanes[lane] += lanes[lane + half];
    }
    if (element == ART_COMPLEX) return (art_reduced){lanes[0], lanes[1]};
    return (art_reduced){(double)lanes[0] + lanes[1], 0};
}

static inline art_reduced art_total_of_squares(double *lanes, int count)
{
#pragma GCC unroll 8
    for (int half = count / 2; half >= 1; half /= 2) {
#pragma GCC unroll 8
        for (int lane = 0; lane < half; lane++) lanes[lane] += lanes[lane + half];
    }
    return (art_reduced){lanes[0], 0};
}

#endif
