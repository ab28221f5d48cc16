/* Cuts a batch into blocks of lanes, and a long system into pieces, to fit cache and memory.
 * Lanes are independent and pieces repeat the same arithmetic, so no cut changes a result. */
#include <math.h>
#include <stdatomic.h>

#include "os/parallel.h"
#include "sparse/banded.h"

enum {
    LINE_BYTES = 64,
    ROWS_PER_THREAD = 1 << 14, /* over all lanes; fewer take less time than waking the thread */

    /* An interleaved block has whole cache lines of each row. Below NARROW lanes its loads stall,
     * and above WIDE what one row hands to the next leaves the first-level cache. */
    LINE_LANES = LINE_BYTES / sizeof(float),
    NARROW = 64,
    WIDE = 256,
    FACTOR_BYTES = 2 << 20, /* beyond this, a narrower block is faster */

    /* Columns often lie a power of two apart, and a cache set holds about this many. */
    COLUMNS = 8,
};

_Static_assert(WIDE + LINE_LANES <= ART_BAND_MAX_LANES, "the last block takes the odd lanes too");

typedef struct plan {
    const art_band_solver *solver;
    art_band_block whole;
    size_t grain, grains; /* blocks start at multiples of `grain` lanes */
    size_t blocks, items;
    char *buffer;        /* NULL if the threads work in their scratch */
    size_t memory_bytes; /* for each item */
    atomic_size_t first_rescued;
} plan;

static size_t bytes_for(const art_band_solver *solver, art_band_size size, size_t lanes)
{
    return size.shared + size.per_lane * art_round_up(lanes, solver->vector_lanes);
}

/* If the factors do not fit, a first pass keeps only the front at the top of each piece, and each
 * piece is eliminated again when the substitution gets there. */
static void solve_block(const art_band_solver *solver, const art_band_block *block, char *memory,
                        size_t memory_bytes)
{
    const size_t m = block->m, lanes = block->lanes;
    const size_t row_bytes = bytes_for(solver, solver->factor_row, lanes);
    const size_t front_bytes = art_round_up(bytes_for(solver, solver->front, lanes), LINE_BYTES);
    const size_t known_bytes = art_round_up(bytes_for(solver, solver->known, lanes), LINE_BYTES);

    /* Memory is never less than the block's share of the caller's buffer, which grows with m. So
     * there are a few dozen pieces at most, and their fronts take far less than half of it. */
    const size_t most_pieces = art_ceil_div(m, memory_bytes / 2 / row_bytes);
    char *known = memory, *fronts = known + known_bytes;
    char *factors = fronts + most_pieces * front_bytes;
    const size_t rows = (size_t)(memory + memory_bytes - factors) / row_bytes;

    /* The last piece is eliminated only once, so the short one comes first. */
    size_t begin = 0, end = (m - 1) % rows + 1;
    char *front = fronts;
    for (; end < m; begin = end, end += rows, front += front_bytes) {
        memcpy(front + front_bytes, front, front_bytes);
        solver->eliminate(block, begin, end, front + front_bytes, factors);
    }
    memset(known, 0, known_bytes);
    for (; end > 0; end = begin, begin -= art_min(begin, rows), front -= front_bytes) {
        solver->eliminate(block, begin, end, front, factors);
        solver->substitute(block, begin, end, known, factors);
    }
}

static size_t first_lane_of(const plan *p, size_t block)
{
    return block == p->blocks ? p->whole.lanes : block * p->grains / p->blocks * p->grain;
}

/* Inf and NaN reach the first unknown, so a system that is finite there has been solved. */
static void note_rescues(plan *p, const art_band_block *block, size_t first)
{
    for (size_t k = 0; k < block->lanes; k++) {
        if (!block->rescued[k] || !isfinite(art_band_load(block->x + k))) continue;
        size_t known = p->first_rescued;
        while (first + k < known)
            if (atomic_compare_exchange_weak(&p->first_rescued, &known, first + k)) break;
        return;
    }
}

static void solve_item(void *context, size_t item)
{
    plan *p = context;
    const bool interleaved = p->solver->interleaved;
    char *memory = p->buffer ? p->buffer + item * p->memory_bytes : art_thread_scratch();
    for (size_t i = item * p->blocks / p->items; i < (item + 1) * p->blocks / p->items; i++) {
        const size_t first = first_lane_of(p, i), lanes = first_lane_of(p, i + 1) - first;
        art_band_block block = art_banded_slice(&p->whole, first, lanes, interleaved ? 1 : 0,
                                                interleaved ? 1 : p->whole.stride);
        int32_t rescued[ART_BAND_MAX_LANES];
        block.rescued = memset(rescued, 0, lanes * sizeof *rescued);
        solve_block(p->solver, &block, memory, p->memory_bytes);
        note_rescues(p, &block, first);
    }
}

size_t art_banded_threads(const art_band_block *whole)
{
    return art_max(art_min(whole->m * whole->lanes / ROWS_PER_THREAD, art_parallel_threads()), 1);
}

static size_t lanes_per_block(const art_band_solver *solver, size_t m)
{
    if (!solver->interleaved) return COLUMNS;
    size_t lanes = WIDE;
    while (lanes > NARROW && m * bytes_for(solver, solver->factor_row, lanes) > FACTOR_BYTES)
        lanes /= 2;
    return lanes;
}

size_t art_banded_solve(const art_band_solver *solver, const art_banded_args *args,
                        void *const *data)
{
    plan p = {.solver = solver, .whole = art_banded_block(args, data), .first_rescued = SIZE_MAX};
    if (args->m == 1) {
        art_band_divide(&p.whole);
        return SIZE_MAX;
    }
    p.grain = solver->interleaved ? LINE_LANES : 1;
    p.grains = art_max(args->lanes / p.grain, 1);
    const size_t threads = art_min(art_banded_threads(&p.whole), p.grains);
    const size_t lanes = lanes_per_block(solver, args->m);
    p.blocks = art_min(art_round_up(art_ceil_div(p.grains, lanes / p.grain), threads), p.grains);

    /* Scratch is reused from call to call and so is warm, but the buffer may be far larger. */
    const size_t share = args->buffer_bytes / threads / LINE_BYTES * LINE_BYTES;
    const size_t wanted = art_size_mul(args->m, bytes_for(solver, solver->factor_row, lanes));
    if (wanted > ART_SCRATCH_BYTES && share > ART_SCRATCH_BYTES) p.buffer = data[ART_SPAN_BUFFER];
    p.memory_bytes = p.buffer ? share : ART_SCRATCH_BYTES;
    p.items = p.buffer || threads == 1 ? threads : p.blocks;
    art_parallel_for(p.items, solve_item, &p);
    return p.first_rescued;
}
