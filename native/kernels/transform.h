/* C = alpha * A + beta * B a tile at a time, for any mix of element formats and storage orders.
 *
 * The kernels know nothing of rows, columns and transposes. A matrix is a stack of lines, where a
 * line runs the way that memory does, and an input is either parallel to C or crosses it. */
#ifndef ART_KERNELS_TRANSFORM_H
#define ART_KERNELS_TRANSFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "kernels/dispatch.h"
#include "os/size.h"

typedef enum art_format {
    ART_F32,
    ART_F16,
    ART_BF16,
    ART_E4M3,
    ART_E5M2,
    ART_FP4,
    ART_I8,
    ART_I32,
} art_format;

/* A strip is 32 consecutive elements of a line. In the tiled orders, a block holds one strip of
 * every line; in the linear order, it holds one line. */
enum { ART_STRIP = 32 };

typedef enum art_order {
    ART_LINEAR,
    ART_STACKED,  /* COL32: strip after strip */
    ART_PAIRED,   /* COL4_4R2_8C: the strips of two lines alternate every 4 elements */
    ART_SHUFFLED, /* COL32_2R_4R4: whole strips, permuted among each 32 lines */
} art_order;

typedef struct art_matrix {
    art_format format;
    art_order order;
    size_t lines, length;
    size_t stride; /* bytes from one block to the next */
    bool crossed;  /* its element (line, position) belongs to C's (position, line) */
} art_matrix;

typedef union art_scale {
    float real;
    uint32_t integer;
} art_scale;

typedef struct art_transform {
    art_matrix a, b, c;
    art_scale alpha, beta;
    bool with_b;
} art_transform;

/* An input may be C itself if it is laid out as C is. No other overlap is allowed. */
typedef struct art_transform_data {
    const uint8_t *a, *b;
    uint8_t *c;
} art_transform_data;

/* A transform with C cut into tiles. Their length is a multiple of ART_STRIP, so no two share a
 * byte. Unless all operands are linear and parallel, their number of lines is one too. */
typedef struct art_transform_plan {
    art_transform transform;
    art_transform_data data;
    size_t tile_lines, tile_length;
    bool lines_first; /* the next tile has the next lines, and not the next positions */
    bool prefetch;    /* the inputs are not in the cache */
    bool stream;      /* C is written past it */
    bool direct;      /* A is transposed straight into C, which is aligned if it is streamed */
} art_transform_plan;

/* A part of a matrix. */
typedef struct art_tile {
    size_t line, position;
    size_t lines, length;
} art_tile;

enum {
    ART_TRANSFORM_SCRATCH_BYTES = 2 << 20,
    ART_CACHE_LINE = 64,
    ART_STREAMED_BYTES = 256, /* the shortest run that is worth writing past the cache */
};

typedef struct art_transform_kernels {
    /* Computes `count` tiles, and touches real elements only. `scratch` is aligned to a page. */
    void (*tiles)(const art_transform_plan *plan, size_t first, size_t count, void *scratch);
    size_t vector_bytes;
} art_transform_kernels;

ART_DECLARE_VARIANTS(art_transform_kernels, art_transform);

static inline size_t art_format_bits(art_format format)
{
    static const uint8_t bits[] = {[ART_F32] = 32, [ART_F16] = 16, [ART_BF16] = 16, [ART_E4M3] = 8,
                                   [ART_E5M2] = 8, [ART_FP4] = 4,  [ART_I8] = 8,    [ART_I32] = 32};
    return bits[format];
}

static inline bool art_format_is_integer(art_format format)
{
    return format == ART_I8 || format == ART_I32;
}

static inline art_scale art_scale_one(art_format format)
{
    return art_format_is_integer(format) ? (art_scale){.integer = 1} : (art_scale){.real = 1.0F};
}

/* Multiplying by one changes no number, so the kernels skip it. */
static inline bool art_scale_is_one(art_format format, art_scale scale)
{
    return scale.integer == art_scale_one(format).integer;
}

/* The bytes that `count` adjacent elements touch, if the first of them starts a byte. */
static inline size_t art_format_bytes(art_format format, size_t count)
{
    return (count * art_format_bits(format) + 7) / 8;
}

/* The lines after which a tiled order repeats itself. */
static inline size_t art_order_period(art_order order)
{
    return order == ART_SHUFFLED ? 32 : order == ART_PAIRED ? 2 : 1;
}

/* The elements of a line that a tiled order keeps together. */
static inline size_t art_order_run(art_order order)
{
    return order == ART_PAIRED ? 4 : ART_STRIP;
}

/* Where a line's strip lies in ART_SHUFFLED: bits 1-2 and 3-4 change places. */
static inline size_t art_shuffled_line(size_t line)
{
    return (line & ~(size_t)0x1E) | (line & 0x06) << 2 | (line & 0x18) >> 2;
}

/* The byte at which an element starts. FP4 elements at odd positions are in its upper half. */
static inline size_t art_matrix_offset(const art_matrix *matrix, size_t line, size_t position)
{
    const size_t column = position % ART_STRIP;
    size_t block = position / ART_STRIP;
    size_t index = 0;
    switch (matrix->order) {
    case ART_LINEAR:
        block = line;
        index = position;
        break;
    case ART_STACKED: index = ART_STRIP * line + column; break;
    case ART_PAIRED:
        index = 64 * (line / 2) + 8 * (column / 4) + 4 * (line % 2) + column % 4;
        break;
    case ART_SHUFFLED: index = ART_STRIP * art_shuffled_line(line) + column; break;
    }
    return block * matrix->stride + index * art_format_bits(matrix->format) / 8;
}

static inline size_t art_matrix_blocks(const art_matrix *matrix)
{
    return matrix->order == ART_LINEAR ? matrix->lines : art_ceil_div(matrix->length, ART_STRIP);
}

/* Whether this many lines, a stride apart, would push each other out of the first cache. */
static inline bool art_lines_collide(size_t lines, size_t stride)
{
    enum { WAYS = 8, WAY_BYTES = 4096 };
    return lines * art_min(stride & -stride, WAY_BYTES) > WAYS * WAY_BYTES;
}

static inline size_t art_plan_tiles(const art_transform_plan *plan)
{
    const art_matrix *c = &plan->transform.c;
    return art_ceil_div(c->lines, plan->tile_lines) * art_ceil_div(c->length, plan->tile_length);
}

/* Past the last, a tile with no lines. */
static inline art_tile art_plan_tile(const art_transform_plan *plan, size_t index)
{
    const art_matrix *c = &plan->transform.c;
    const size_t turn = plan->lines_first ? art_ceil_div(c->lines, plan->tile_lines)
                                          : art_ceil_div(c->length, plan->tile_length);
    const size_t line = (plan->lines_first ? index % turn : index / turn) * plan->tile_lines;
    const size_t position = (plan->lines_first ? index / turn : index % turn) * plan->tile_length;
    if (line >= c->lines || position >= c->length) return (art_tile){0};
    return (art_tile){line, position, art_min(plan->tile_lines, c->lines - line),
                      art_min(plan->tile_length, c->length - position)};
}

/* The part of an input that a tile of C needs, in the input's own coordinates. */
static inline art_tile art_input_tile(const art_matrix *input, art_tile tile)
{
    return input->crossed ? (art_tile){tile.position, tile.line, tile.length, tile.lines} : tile;
}

/* Whether the result has the values of A. */
static inline bool art_transform_only_moves(const art_transform *transform)
{
    const art_format format = transform->c.format;
    return !transform->with_b && transform->a.format == format &&
           art_scale_is_one(format, transform->alpha);
}

/* And its codes too, which is not so for E4M3: both its NaNs become 0x7F. */
static inline bool art_transform_keeps_codes(const art_transform *transform)
{
    return art_transform_only_moves(transform) && transform->c.format != ART_E4M3;
}

#endif
