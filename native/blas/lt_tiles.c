/* How a transform is cut into tiles and shared among threads. */
#include "blas/lt.h"
#include "os/parallel.h"
#include "runtime/gate.h"

_Static_assert((size_t)ART_TRANSFORM_SCRATCH_BYTES <= ART_SCRATCH_BYTES,
               "a thread has enough scratch memory");

/* All sizes here were tuned on Zen 4. */
enum {
    THREADS_FROM = 1 << 17, /* elements */
    TILES_PER_ITEM = 16,
};

/* From so many bytes read and written, the operands are taken to be out of the cache. Hopping
 * through memory costs more than a sequential pass does, so it gets help sooner. */
enum { PREFETCH_HOPS_FROM = 7 << 20, STREAM_HOPS_FROM = 11 << 20, STREAM_FROM = 30 << 20 };

enum { SEQUENTIAL_BYTES = 4096 }; /* in a line, for the processor to prefetch it unaided */

/* The least that a tile takes of an operand. */
enum {
    PARALLEL_RUN = 512,       /* elements of each line */
    STREAMED_RUN_BITS = 4096, /* of each line of C instead, if it is streamed directly */
    CROSSED_RUN_BITS = 2048,  /* of each line; the next tile carries on where this one stops */
    CROSSED_BLOCK_BITS = 512, /* across the lines, to fill a vector when they are transposed */
    TILED_RUN_BITS = 8192,    /* of each block */
    INPUT_BITS = 512 << 10,   /* of all inputs together */
};

static bool is_dense(const art_matrix *matrix)
{
    return matrix->order == ART_LINEAR &&
           (matrix->lines == 1 ||
            matrix->stride * 8 == matrix->length * art_format_bits(matrix->format));
}

/* Dense operands whose elements all come in the same sequence are one long line. */
static void join_lines(art_matrix *const *operands, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const art_matrix *matrix = operands[i];
        if (!is_dense(matrix) || (matrix->crossed && matrix->lines > 1 && matrix->length > 1))
            return;
    }
    for (size_t i = 0; i < count; i++) {
        operands[i]->length *= operands[i]->lines;
        operands[i]->lines = 1;
        operands[i]->crossed = false;
    }
}

static size_t line_bytes(const art_matrix *matrix)
{
    return art_format_bytes(matrix->format, matrix->length);
}

static void choose_cache_policy(art_transform_plan *plan, art_matrix *const *operands, size_t count)
{
    const art_matrix *c = &plan->transform.c;
    size_t traffic = 0;
    bool hops = false;
    for (size_t i = 0; i < count; i++) {
        const art_matrix *matrix = operands[i];
        traffic += matrix->lines * line_bytes(matrix);
        hops |= matrix->order != ART_LINEAR || matrix->crossed;
        hops |= line_bytes(matrix) < SEQUENTIAL_BYTES;
    }
    const bool in_place = plan->data.c == plan->data.a || plan->data.c == plan->data.b;
    const bool short_lines = c->order == ART_LINEAR && line_bytes(c) < ART_STREAMED_BYTES;
    plan->prefetch = hops && traffic >= PREFETCH_HOPS_FROM;
    plan->stream = traffic >= (hops ? STREAM_HOPS_FROM : STREAM_FROM) && !in_place && !short_lines;
}

/* A plain transpose can skip the buffer, but then scatters its writes. That works within the cache,
 * and past it if each fills a whole cache line. */
static bool can_be_direct(const art_transform_plan *plan, size_t vector_bytes)
{
    const art_matrix *c = &plan->transform.c;
    if (!art_transform_keeps_codes(&plan->transform) || !plan->transform.a.crossed ||
        c->order != ART_LINEAR)
        return false;
    if (plan->stream)
        return ((uintptr_t)plan->data.c | c->stride | vector_bytes) % ART_CACHE_LINE == 0;
    return !art_lines_collide(16, c->stride);
}

/* A tile gives each operand runs of memory long enough to be read or written at full speed. It then
 * grows along the lines of A, and across them where they end. */
static void choose_tiles(art_transform_plan *plan, art_matrix *const *operands, size_t count)
{
    const art_matrix *a = &plan->transform.a, *c = &plan->transform.c;
    size_t lines = 1, length = ART_STRIP, input_bits = 0;
    for (size_t i = 0; i < count; i++) {
        const art_matrix *matrix = operands[i];
        const size_t bits = art_format_bits(matrix->format);
        if (matrix != c) input_bits += bits;
        if (matrix->crossed) length = art_max(length, CROSSED_BLOCK_BITS / bits);
        if (matrix->order != ART_LINEAR)
            lines = art_max(lines, art_round_up(TILED_RUN_BITS / ART_STRIP / bits, ART_STRIP));
        else if (matrix->crossed)
            lines = art_max(lines, CROSSED_RUN_BITS / bits);
        else
            length = art_max(length, plan->direct && plan->stream ? STREAMED_RUN_BITS / bits
                                                                  : PARALLEL_RUN);
    }
    const size_t elements = INPUT_BITS / input_bits;
    plan->lines_first = a->crossed == (a->order == ART_LINEAR);
    while (art_min(lines, c->lines) * art_min(length, art_round_up(c->length, ART_STRIP)) <
           elements) {
        if (lines < c->lines && (plan->lines_first || length >= c->length))
            lines *= 2;
        else if (length < c->length)
            length *= 2;
        else
            break;
    }
    plan->tile_lines = lines;
    plan->tile_length = length;
}

typedef struct loop {
    const art_transform_kernels *kernels;
    art_transform_plan plan;
    size_t tiles, tiles_per_item;
} loop;

static void run_item(void *context, size_t item)
{
    const loop *work = context;
    const size_t first = item * work->tiles_per_item;
    work->kernels->tiles(&work->plan, first, art_min(work->tiles_per_item, work->tiles - first),
                         art_thread_scratch());
}

void art_lt_compute(art_transform transform, art_transform_data data)
{
    static const art_transform_kernels *const variants[] = ART_VARIANTS(art_transform);
    loop work = {.kernels = variants[art_active_isa()],
                 .plan = {.transform = transform, .data = data}};
    art_transform_plan *plan = &work.plan;
    art_matrix *const operands[] = {&plan->transform.c, &plan->transform.a, &plan->transform.b};
    const size_t count = transform.with_b ? 3 : 2;
    plan->transform.c.crossed = false;
    join_lines(operands, count);
    choose_cache_policy(plan, operands, count);
    plan->direct = can_be_direct(plan, work.kernels->vector_bytes);
    choose_tiles(plan, operands, count);

    work.tiles = art_plan_tiles(plan);
    work.tiles_per_item = work.tiles;
    if (transform.c.lines * transform.c.length >= THREADS_FROM)
        work.tiles_per_item =
            art_min(art_ceil_div(work.tiles, 8 * art_parallel_threads()), TILES_PER_ITEM);
    art_parallel_for(art_ceil_div(work.tiles, work.tiles_per_item), run_item, &work);
}
