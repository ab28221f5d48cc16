/* The element-wise engine: out = operation(a, b) over strided views of any element types.
 *
 * Tiles go through one pipeline (gather, convert, combine, convert, scatter), and each operand
 * skips the stages that it does not need. A new operation is one row in each kernel table. */
#ifndef ART_KERNELS_ELEMENTWISE_H
#define ART_KERNELS_ELEMENTWISE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "kernels/dispatch.h"

/* Within a category, narrower types come first. */
typedef enum art_number {
    ART_NUMBER_BOOL,
    ART_NUMBER_U8,
    ART_NUMBER_I8,
    ART_NUMBER_U16,
    ART_NUMBER_I16,
    ART_NUMBER_U32,
    ART_NUMBER_I32,
    ART_NUMBER_U64,
    ART_NUMBER_I64,
    ART_NUMBER_F16,
    ART_NUMBER_BF16,
    ART_NUMBER_F32,
    ART_NUMBER_F64,
    ART_NUMBER_C64,
    ART_NUMBER_C128,
    ART_NUMBER_COUNT,
} art_number;

static inline size_t art_number_size(art_number type)
{
    static const uint8_t sizes[ART_NUMBER_COUNT] = {1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8, 8, 16};
    return sizes[type];
}

/* The type that arithmetic on `type` is done in: binary32 for the 16-bit floats. */
static inline art_number art_number_working(art_number type)
{
    return type == ART_NUMBER_F16 || type == ART_NUMBER_BF16 ? ART_NUMBER_F32 : type;
}

/* Integers wrap, and every floating-point step is rounded. */
typedef enum art_operation {
    ART_OPERATION_ADD,
    ART_OPERATION_ADD_SCALED, /* a + alpha * b */
    ART_OPERATION_MULTIPLY,
    ART_OPERATION_MAX, /* NaN if either is */
    ART_OPERATION_MIN,
    ART_OPERATION_EQUAL, /* 1 or 0 */
    ART_OPERATION_COUNT,
} art_operation;

enum { ART_ELEMENTWISE_MAX_RANK = 8, ART_ALPHA_BYTES = 64 };

/* Contiguous elements of one type, at any alignment. `out` may equal an input. Kernels for the
 * 16-bit floats are a shortcut that only vector variants have; their alpha is binary32. */
typedef struct art_elementwise_row {
    char *out;
    const char *a, *b;
    const char *alpha; /* repeated to fill ART_ALPHA_BYTES */
    size_t bytes;
    bool bypass_cache;
} art_elementwise_row;

typedef void art_combine_fn(art_elementwise_row row);
typedef void art_convert_fn(char *restrict to, const char *restrict from, size_t count);

typedef struct art_elementwise_kernels {
    art_combine_fn *combine[ART_OPERATION_COUNT][ART_NUMBER_COUNT]; /* or NULL */
    art_convert_fn *widen_f16, *widen_bf16, *narrow_f16, *narrow_bf16;
    void (*fence)(void); /* after rows that bypass the cache; NULL if none do */
} art_elementwise_kernels;

ART_DECLARE_VARIANTS(art_elementwise_kernels, art_elementwise);

/* Converts as a C cast does, to a type of the same or a higher category, or from an integer to
 * BOOL. The 16-bit floats are reached through binary32. */
void art_convert_numbers(const art_elementwise_kernels *kernels, void *to, art_number to_type,
                         const void *from, art_number from_type, size_t count);

/* An operand's elements in the order of the walk. Each operand merges its own axes, so that a
 * contiguous one stays a single row whatever the others look like. */
typedef struct art_view {
    art_number type;
    art_number via; /* values are rounded to this on their way to or from the working type */
    size_t origin;  /* bytes from the lowest address to the first element */
    size_t rank;    /* at least 1; axis 0 is the innermost */
    size_t dims[ART_ELEMENTWISE_MAX_RANK];
    ptrdiff_t strides[ART_ELEMENTWISE_MAX_RANK]; /* in bytes */
} art_view;

enum { ART_OPERAND_OUT, ART_OPERAND_A, ART_OPERAND_B, ART_OPERAND_COUNT };

typedef struct art_elementwise {
    art_operation operation;
    art_number working;
    bool bypass_cache;
    art_view views[ART_OPERAND_COUNT];
    char alpha[ART_ALPHA_BYTES];
} art_elementwise;

enum { ART_ELEMENTWISE_SCRATCH_BYTES = 64 << 10 };

/* Computes elements [begin, end) of the walk. data[i] is the lowest address of view i. */
void art_elementwise_run(const art_elementwise_kernels *kernels, const art_elementwise *plan,
                         void *const *data, size_t begin, size_t end, void *scratch);

/* Stores contiguous `values` as elements [begin, begin + count) of a view. */
void art_view_scatter(const art_view *view, void *data, const void *values, size_t begin,
                      size_t count);

#endif
