/* From BLAS's vectors to spans, and to kernels on as many threads as pay. */
#ifndef ART_BLAS_VECTORS_H
#define ART_BLAS_VECTORS_H

#include "blas/arguments.h"

/* The numbers that describe x and y. A routine on x alone leaves incy out. */
typedef struct art_shape {
    art_element element;
    int64_t n, incx, incy;
} art_shape;

static inline art_span art_span_along(const char *name, unsigned access, const void *base,
                                      const art_shape *shape, int64_t increment)
{
    const size_t count = increment ? (size_t)shape->n : 1;
    return art_span_vector(name, access, base, art_element_size(shape->element), count, increment);
}

static inline art_span art_span_x(const art_shape *shape, unsigned access, const void *x)
{
    return art_span_along("x", access, x, shape, shape->incx);
}

static inline art_span art_span_y(const art_shape *shape, unsigned access, const void *y)
{
    return art_span_along("y", access, y, shape, shape->incy);
}

/* The shape for a routine that the vendor documents with increments and runs without them. They
 * count here, with a warning where that matters. Zero, which means nothing, stays 1. */
art_shape art_shape_despite_hardware(art_element element, int64_t n, int64_t incx, int64_t incy);

/* Warns, if the user chose an Atlas A2 or A3, that this routine ignores incx there. */
void art_note_a2_ignores(int64_t n, int64_t incx);

typedef struct art_map {
    art_map_op op;
    art_shape shape;
    float k[4];
} art_map;

/* For tasks. x and y are lowest addresses; y is NULL for an operation on x alone. */
void art_map_apply(const art_map *map, void *x, void *y);

/* The tasks for an art_map whose spans are {x}, and {x, y}. */
art_task_fn art_run_map_x, art_run_map_xy;

/* For tasks. The order of the additions depends on the shape alone. */
art_reduced art_sum(art_reduce_op op, const art_shape *shape, void *x, void *y);

typedef struct art_extreme {
    float magnitude;
    size_t index; /* of the first element that has it; 0 if all are NaN */
} art_extreme;

/* For tasks. `op` is ART_REDUCE_MAX or ART_REDUCE_MIN. */
art_extreme art_search(art_reduce_op op, const art_shape *shape, void *x);

#endif
