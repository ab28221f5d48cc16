/* Walks the operands of an element-wise operation tile by tile. */
#include <string.h>

#include "kernels/elementwise.h"

enum {
    TILE_BYTES = 4096, /* a few of these stay in the first-level cache */
    LONG_ROW = 64,     /* shorter rows are gathered, several to a tile */
};

typedef struct tiles {
    char operands[ART_OPERAND_COUNT][TILE_BYTES];
    char stages[2][TILE_BYTES];
} tiles;

_Static_assert(sizeof(tiles) <= ART_ELEMENTWISE_SCRATCH_BYTES, "the tiles must fit the scratch");

/* A place in a view. The offset is in bytes from the view's lowest address. */
typedef struct cursor {
    const art_view *view;
    char *data;
    ptrdiff_t offset;
    size_t index[ART_ELEMENTWISE_MAX_RANK];
} cursor;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void seek(cursor *at, const art_view *view, void *data, size_t element)
{
    *at = (cursor){view, data, (ptrdiff_t)view->origin, {0}};
    for (size_t axis = 0; axis < view->rank && element; axis++) {
        at->index[axis] = element % view->dims[axis];
        at->offset += (ptrdiff_t)at->index[axis] * view->strides[axis];
        element /= view->dims[axis];
    }
}

static size_t left_in_row(const cursor *at)
{
    return at->view->dims[0] - at->index[0];
}

/* Returns the current address, and moves on by `count` elements of the current row. */
static inline char *take(cursor *at, size_t count)
{
    const art_view *view = at->view;
    char *address = at->data + at->offset; // NOLINT(clang-analyzer-core.NullPointerArithm)
    for (size_t axis = 0; axis < view->rank; axis++, count = 1) {
        if (at->index[axis] + count < view->dims[axis]) {
            at->index[axis] += count;
            at->offset += (ptrdiff_t)count * view->strides[axis];
            break;
        }
        at->offset -= (ptrdiff_t)at->index[axis] * view->strides[axis];
        at->index[axis] = 0;
    }
    return address;
}

/* Inlined with a constant size, so that each copy is one move. */
static inline void transfer_sized(cursor *at, char *tile, size_t count, bool store, size_t size)
{
    const ptrdiff_t stride = at->view->strides[0];
    while (count) {
        const size_t length = smaller(count, left_in_row(at));
        char *row = take(at, length);
        if (stride == (ptrdiff_t)size) {
            memcpy(store ? row : tile, store ? tile : row, length * size);
        } else if (stride == 0 && !store) {
            char value[16];
            memcpy(value, row, size);
            for (size_t i = 0; i < length; i++) memcpy(tile + i * size, value, size);
        } else if (store) {
            for (size_t i = 0; i < length; i++) {
                memcpy(row + (ptrdiff_t)i * stride, tile + i * size, size);
            }
        } else {
            for (size_t i = 0; i < length; i++) {
                memcpy(tile + i * size, row + (ptrdiff_t)i * stride, size);
            }
        }
        tile += length * size;
        count -= length;
    }
}

/* Gathers the next `count` elements into the tile, or stores them from it. */
static void transfer(cursor *at, char *tile, size_t count, bool store)
{
    switch (art_number_size(at->view->type)) {
    case 1: transfer_sized(at, tile, count, store, 1); break;
    case 2: transfer_sized(at, tile, count, store, 2); break;
    case 4: transfer_sized(at, tile, count, store, 4); break;
    case 8: transfer_sized(at, tile, count, store, 8); break;
    default: transfer_sized(at, tile, count, store, 16); break;
    }
}

void art_view_scatter(const art_view *view, void *data, const void *values, size_t begin,
                      size_t count)
{
    cursor at;
    seek(&at, view, data, begin);
    transfer(&at, (char *)values, count, true);
}

typedef struct operand {
    cursor at;
    bool by_rows;       /* no tile crosses the end of a row */
    bool contiguous;    /* within a tile */
    bool direct;        /* needs no tile: kernels use its memory as it is */
    const char *cached; /* where the tile's values came from, if they can be used again */
    size_t cached_count;
} operand;

typedef struct walk {
    const art_elementwise_kernels *kernels;
    art_number working;
    tiles *tiles;
} walk;

/* Uses stages[1]. */
static void convert_via(const walk *walker, char *to, art_number to_type, art_number via,
                        const char *from, art_number from_type, size_t count)
{
    if (via != from_type && via != to_type) {
        art_convert_numbers(walker->kernels, walker->tiles->stages[1], via, from, from_type, count);
        from = walker->tiles->stages[1];
        from_type = via;
    }
    art_convert_numbers(walker->kernels, to, to_type, from, from_type, count);
}

/* The next `count` values of an input, contiguous and of the working type. */
static const char *load(const walk *walker, operand *input, char *tile, size_t count)
{
    if (input->direct) return take(&input->at, count);
    const art_view *view = input->at.view;
    if (input->by_rows) {
        /* A broadcast value or row comes round again. */
        const char *source = input->at.data + input->at.offset;
        if (source == input->cached && count <= input->cached_count) {
            take(&input->at, count);
            return tile;
        }
        input->cached = source;
        input->cached_count = count;
    }
    if (view->type == walker->working) {
        transfer(&input->at, tile, count, false);
        return tile;
    }
    char *values = input->contiguous ? take(&input->at, count) : walker->tiles->stages[0];
    if (!input->contiguous) transfer(&input->at, values, count, false);
    convert_via(walker, tile, walker->working, view->via, values, view->type, count);
    return tile;
}

static void store(const walk *walker, operand *output, char *tile, size_t count)
{
    const art_view *view = output->at.view;
    char *values = tile;
    if (view->type != walker->working || view->via != walker->working) {
        values = output->contiguous ? take(&output->at, count) : walker->tiles->stages[0];
        convert_via(walker, values, view->type, view->via, tile, walker->working, count);
    }
    if (!output->contiguous) transfer(&output->at, values, count, true);
}

/* Operands that all have one 16-bit type need no conversion if there is a kernel for it. */
static art_number working_type(const art_elementwise_kernels *kernels, const art_elementwise *plan)
{
    const art_number type = plan->views[0].type;
    for (size_t i = 0; i < ART_OPERAND_COUNT; i++) {
        if (plan->views[i].type != type || plan->views[i].via != type) return plan->working;
    }
    return kernels->combine[plan->operation][type] ? type : plan->working;
}

void art_elementwise_run(const art_elementwise_kernels *kernels, const art_elementwise *plan,
                         void *const *data, size_t begin, size_t end, void *scratch)
{
    const art_number working = working_type(kernels, plan);
    const walk walker = {kernels, working, scratch};
    operand operands[ART_OPERAND_COUNT], *const output = &operands[ART_OPERAND_OUT];
    size_t widest = art_number_size(working);
    bool tiled = false;
    for (size_t i = 0; i < ART_OPERAND_COUNT; i++) {
        const art_view *view = &plan->views[i];
        const size_t size = art_number_size(view->type);
        operand *each = &operands[i];
        seek(&each->at, view, data[i], begin);
        each->by_rows = view->rank == 1 || view->dims[0] >= LONG_ROW;
        each->contiguous = each->by_rows && view->strides[0] == (ptrdiff_t)size;
        each->direct = each->contiguous && view->type == working && view->via == view->type;
        each->cached = NULL;
        tiled |= !each->direct;
        if (size > widest) widest = size;
    }

    const size_t most = tiled ? TILE_BYTES / widest : SIZE_MAX;
    for (size_t left = end - begin, count; left; left -= count) {
        count = smaller(left, most);
        for (size_t i = 0; i < ART_OPERAND_COUNT; i++) {
            if (operands[i].by_rows) count = smaller(count, left_in_row(&operands[i].at));
        }
        char (*const tile)[TILE_BYTES] = walker.tiles->operands;
        const art_elementwise_row row = {
            .a = load(&walker, &operands[ART_OPERAND_A], tile[ART_OPERAND_A], count),
            .b = load(&walker, &operands[ART_OPERAND_B], tile[ART_OPERAND_B], count),
            .out = output->direct ? take(&output->at, count) : tile[ART_OPERAND_OUT],
            .alpha = plan->alpha,
            .bytes = count * art_number_size(working),
            .bypass_cache = plan->bypass_cache && output->direct,
        };
        kernels->combine[plan->operation][working](row);
        if (!output->direct) store(&walker, output, row.out, count);
    }
    if (plan->bypass_cache && kernels->fence) kernels->fence();
}
