#include "blas/vectors.h"

#include <stdatomic.h>

#include "os/parallel.h"

enum {
    PART_BLOCKS = 4,     /* about what a thread takes at a time */
    EVEN_SHARES = 4,     /* parts are equal, and come in multiples of this */
    MIRRORED_PARTS = 32, /* for each thread: with more, the jumps cost what the cache saves */
    MAX_PARTS = 4096,    /* their results fit the thread's scratch memory */
    THREADED_BYTES = 1536 << 10, /* of x and y: less is done before a second thread is awake */
    STREAMED_BYTES = 15 << 20,   /* of y: a larger copy would not stay in cache anyway */
};

/* Filling a vector of AVX-512 from scattered elements takes longer than two of AVX2. */
static const art_level1 *kernels(const art_vectors *v)
{
    static const art_level1 *const variants[] = ART_VARIANTS(art_level1);
    const art_isa isa = art_active_isa();
    return variants[isa == ART_ISA_AVX512 && !art_vectors_adjacent(v) ? ART_ISA_AVX2 : isa];
}

art_shape art_shape_despite_hardware(art_element element, int64_t n, int64_t incx, int64_t incy)
{
    const art_shape shape = {element, n, incx ? incx : 1, incy ? incy : 1};
    if (n > 1 && (shape.incx != shape.incy || art_magnitude(shape.incx) != 1)) {
        const bool x_differs = shape.incx != 1;
        art_hardware_differs("%s=%" PRId64 " counts here, but the vendor's library ignores "
                             "increments and takes n adjacent elements",
                             x_differs ? "incx" : "incy", x_differs ? incx : incy);
    }
    return shape;
}

void art_note_a2_ignores(int64_t n, int64_t incx)
{
    if (n > 1 && incx != 1 && art_blas_user_chose_a2())
        art_hardware_differs("incx=%" PRId64 " counts here and on the Ascend 950, but on Atlas A2 "
                             "and A3 the vendor's library takes n adjacent elements",
                             incx);
}

/* Element 0 of a vector with a negative increment is at its far end. */
static char *first_element(char *lowest, ptrdiff_t step, size_t count)
{
    return step < 0 ? lowest - step * (ptrdiff_t)(count - 1) : lowest;
}

/* Spans have been validated, so a step cannot overflow once there are two elements. */
static art_vectors vectors_of(const art_shape *shape, void *x, void *y)
{
    const size_t count = (size_t)shape->n;
    const ptrdiff_t size = (ptrdiff_t)art_element_size(shape->element);
    const ptrdiff_t x_step = count > 1 ? shape->incx * size : size;
    const ptrdiff_t y_step = count > 1 && y ? shape->incy * size : x_step;
    return (art_vectors){shape->element,
                         count,
                         first_element(x, x_step, count),
                         first_element(y ? y : x, y_step, count),
                         x_step,
                         y_step};
}

/* The same pairs of elements. If both vectors run backwards, they are taken from the other end. */
static art_vectors ascending(art_vectors v)
{
    if (v.x_step >= 0 || v.y_step >= 0) return v;
    v = art_vectors_slice(&v, v.count - 1, v.count);
    v.x_step = -v.x_step;
    v.y_step = -v.y_step;
    return v;
}

/* Whether element i may share bytes with some element j, so that their order matters. */
static bool entangled(const art_vectors *v, const char *lowest_x, const char *lowest_y)
{
    if (!v->x_step || !v->y_step) return true;
    const size_t size = art_element_size(v->element);
    const size_t distance = art_magnitude((intptr_t)lowest_y - (intptr_t)lowest_x);
    const size_t stride =
        art_magnitude((uintptr_t)lowest_x < (uintptr_t)lowest_y ? v->x_step : v->y_step);
    if (distance >= stride * (v->count - 1) + size) return false;
    if (v->x_step != v->y_step) return true;
    const bool interleaved = distance % stride >= size && distance % stride <= stride - size;
    return distance && !interleaved;
}

/* Vectors cut into parts, in a way that does not depend on the number of threads. */
typedef struct partition {
    art_vectors whole;
    size_t part; /* in elements */
    size_t parts;
} partition;

static partition partition_of(art_vectors whole)
{
    const size_t block = art_block_elements(whole.element);
    size_t parts = art_min(art_ceil_div(whole.count, PART_BLOCKS * block), MAX_PARTS);
    if (parts > EVEN_SHARES) parts = art_round_up(parts, EVEN_SHARES);
    const size_t part = art_round_up(art_ceil_div(whole.count, parts), ART_SUM_LANES);
    return (partition){whole, part, art_ceil_div(whole.count, part)};
}

static art_vectors part_of(const partition *cut, size_t part)
{
    return art_vectors_up_to(&cut->whole, part * cut->part, cut->part);
}

static bool worth_threads(const art_vectors *v)
{
    enum { CACHE_LINE = 64 };
    const size_t x_bytes = art_min(art_magnitude(v->x_step), CACHE_LINE);
    const size_t y_bytes = v->y == v->x ? 0 : art_min(art_magnitude(v->y_step), CACHE_LINE);
    return v->count * (x_bytes + y_bytes) >= THREADED_BYTES;
}

typedef struct sweep {
    void (*body)(void *context, size_t part);
    void *context;
    size_t parts, share; /* of each thread */
} sweep;

static void mirrored_item(void *context, size_t item)
{
    const sweep *s = context;
    const size_t within = item % s->share, part = item - within + (s->share - 1 - within);
    if (part < s->parts) s->body(s->context, part);
}

/* Programs pass the same vectors to one routine after another. So in every other call each thread
 * takes its parts from the last to the first, and begins with those that are still in its cache. */
static void for_each_part(size_t parts, void (*body)(void *context, size_t part), void *context)
{
    static atomic_uint calls;
    const size_t threads = art_parallel_threads(), share = art_ceil_div(parts, threads);
    if (share <= MIRRORED_PARTS && calls++ % 2)
        art_parallel_for(share * threads, mirrored_item, &(sweep){body, context, parts, share});
    else
        art_parallel_for(parts, body, context);
}

typedef struct mapping {
    const art_map *map;
    partition cut;
} mapping;

static void map_part(void *context, size_t part)
{
    const mapping *job = context;
    const art_vectors v = part_of(&job->cut, part);
    kernels(&v)->map(job->map->op, job->map->k, &v);
}

static bool worth_streaming(art_map_op op, const art_vectors *v)
{
    return op == ART_MAP_COPY && v->x != v->y && art_vectors_adjacent(v) &&
           v->count * art_element_size(v->element) >= STREAMED_BYTES;
}

static void stream_part(void *context, size_t part)
{
    const mapping *job = context;
    const art_vectors v = part_of(&job->cut, part);
    kernels(&v)->stream(v.y, v.x, v.count * art_element_size(v.element));
}

void art_map_apply(const art_map *map, void *x, void *y)
{
    if (!map->shape.n) return;
    art_vectors v = vectors_of(&map->shape, x, y);
    if (y && entangled(&v, x, y)) {
        art_level1_scalar.map(map->op, map->k, &v);
        return;
    }
    v = ascending(v);
    if (worth_threads(&v)) {
        mapping job = {map, partition_of(v)};
        for_each_part(job.cut.parts, worth_streaming(map->op, &v) ? stream_part : map_part, &job);
    } else {
        kernels(&v)->map(map->op, map->k, &v);
    }
}

void art_run_map_x(const void *args, void *const *data)
{
    art_map_apply(args, data[0], NULL);
}

void art_run_map_xy(const void *args, void *const *data)
{
    art_map_apply(args, data[0], data[1]);
}

typedef struct outcome {
    art_reduced value;
    size_t first; /* for a search, where the earliest block with that value starts */
} outcome;

_Static_assert(MAX_PARTS * sizeof(outcome) <= ART_SCRATCH_BYTES, "every part has its place");

static outcome combine(art_reduce_op op, outcome earlier, outcome later)
{
    if (op == ART_REDUCE_MAX) return later.value.real > earlier.value.real ? later : earlier;
    if (op == ART_REDUCE_MIN) return later.value.real < earlier.value.real ? later : earlier;
    return (outcome){art_reduced_plus(earlier.value, later.value), earlier.first};
}

typedef struct reducing {
    art_reduce_op op;
    partition cut;
    outcome *of_part;
} reducing;

static void reduce_part(void *context, size_t part)
{
    const reducing *job = context;
    const art_vectors v = part_of(&job->cut, part);
    /* A search goes a block at a time, to learn where to look for the element. */
    const bool search = job->op == ART_REDUCE_MAX || job->op == ART_REDUCE_MIN;
    const size_t step = search ? art_block_elements(v.element) : v.count;
    outcome *total = &job->of_part[part];
    for (size_t first = 0; first < v.count; first += step) {
        const art_vectors piece = art_vectors_up_to(&v, first, step);
        const outcome next = {kernels(&v)->reduce(job->op, &piece), part * job->cut.part + first};
        *total = first ? combine(job->op, *total, next) : next;
    }
}

static outcome reduce(art_reduce_op op, art_vectors v)
{
    reducing job = {op, partition_of(v), art_thread_scratch()};
    if (worth_threads(&v)) {
        for_each_part(job.cut.parts, reduce_part, &job);
    } else {
        for (size_t part = 0; part < job.cut.parts; part++) reduce_part(&job, part);
    }
    outcome total = job.of_part[0];
    for (size_t part = 1; part < job.cut.parts; part++)
        total = combine(op, total, job.of_part[part]);
    return total;
}

art_reduced art_sum(art_reduce_op op, const art_shape *shape, void *x, void *y)
{
    if (!shape->n) return (art_reduced){0, 0};
    return reduce(op, ascending(vectors_of(shape, x, y))).value;
}

/* One pass finds the magnitude and its block, and a second, short one the element. */
art_extreme art_search(art_reduce_op op, const art_shape *shape, void *x)
{
    if (!shape->n) return (art_extreme){0, 0};
    const art_vectors v = vectors_of(shape, x, NULL);
    const outcome best = reduce(op, v);
    const float magnitude = (float)best.value.real;
    const art_vectors rest = art_vectors_slice(&v, best.first, v.count - best.first);
    const size_t index = best.first + kernels(&rest)->find(magnitude, &rest);
    return (art_extreme){magnitude, index < v.count ? index : 0};
}
