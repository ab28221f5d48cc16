/* What the entry points of the banded solvers share: checks, spans and the task's view of them. */
#ifndef ART_SPARSE_BANDED_H
#define ART_SPARSE_BANDED_H

#include "kernels/band.h"
#include "sparse/handle.h"

enum { ART_SPARSE_ALIGNMENT = 128 };

/* The first check of every solver and size query. The vendor has them all on one chip only. */
aclsparseStatus_t art_banded_check_handle(aclsparseHandle_t handle);

aclsparseStatus_t art_banded_check_minimum(const char *name, int value, int minimum);
aclsparseStatus_t art_banded_check_interleaved(int algo, int m, int batchCount);
aclsparseStatus_t art_banded_check_buffer(const void *pBuffer);

/* A task's spans: the bands, of which a tridiagonal solver leaves two unused, and then these. */
enum { ART_SPAN_X = ART_BANDS, ART_SPAN_BUFFER };

/* A task's arguments; see art_band_block. */
typedef struct art_banded_args {
    size_t m, lanes, stride, buffer_bytes;
} art_banded_args;

/* The entries inside the matrix of an array that has m rows of `width` floats. */
art_span art_banded_span(size_t band, const float *array, size_t m, size_t width);

art_band_block art_banded_block(const art_banded_args *args, void *const *data);

/* The variant for the widest instruction set whose vectors `lanes` systems can fill. */
const art_band_solver *art_banded_variant(const art_band_solver *const *variants, size_t lanes);

/* The lanes [first, first + lanes) of a block, whose bands and x have these distances between
 * one lane and the next. */
art_band_block art_banded_slice(const art_band_block *whole, size_t first, size_t lanes,
                                size_t band_step, size_t x_step);

/* How many threads are worth waking for this block. */
size_t art_banded_threads(const art_band_block *whole);

/* The body of a task: solves every lane, in blocks that stay in cache, on several threads.
 * Returns the first lane that was rescued and solved, or SIZE_MAX. */
size_t art_banded_solve(const art_band_solver *solver, const art_banded_args *args,
                        void *const *data);

#endif
