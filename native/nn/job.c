#include "nn/job.h"

#include <string.h>

#include "os/parallel.h"

enum {
    ITEM_BYTES = 128 << 10,     /* of output, per item of the parallel loop */
    PARALLEL_BYTES = 512 << 10, /* of output; less takes no longer than waking a thread */
    UNCACHED_BYTES = 32 << 20,  /* of all operands; more pushes itself out of the cache */
    BLOCK_SIDE = 32,
    LONG_STRIDE = 512, /* elements */
};

/* The bytes that a view covers: runs of `bytes`, repeated along axes of rising stride. */
typedef struct footprint {
    size_t bytes, rank;
    size_t dims[ART_ELEMENTWISE_MAX_RANK + 1], strides[ART_ELEMENTWISE_MAX_RANK + 1];
    bool may_repeat; /* two elements might share an address */
} footprint;

/* Sorts the axes by rising `weights`. */
static void sort_axes(size_t *axes, const size_t *weights, size_t rank)
{
    for (size_t axis = 0; axis < rank; axis++) {
        size_t place = axis;
        for (; place > 0 && weights[axes[place - 1]] > weights[axis]; place--) {
            axes[place] = axes[place - 1];
        }
        axes[place] = axis;
    }
}

static footprint footprint_of(const art_view *view)
{
    size_t axes[ART_ELEMENTWISE_MAX_RANK], steps[ART_ELEMENTWISE_MAX_RANK] = {0};
    for (size_t axis = 0; axis < view->rank; axis++)
        steps[axis] = art_magnitude(view->strides[axis]);
    sort_axes(axes, steps, view->rank);

    footprint covered = {.bytes = art_number_size(view->type)};
    size_t extent = covered.bytes;
    for (size_t i = 0; i < view->rank; i++) {
        const size_t dim = view->dims[axes[i]], step = steps[axes[i]];
        if (dim == 1) continue;
        covered.may_repeat |= step < extent;
        extent += (dim - 1) * step;
        if (covered.rank == 0 && step <= covered.bytes) {
            covered.bytes = extent;
        } else {
            covered.dims[covered.rank] = dim;
            covered.strides[covered.rank++] = step;
        }
    }
    return covered;
}

static void list_axis(const footprint *covered, size_t rank, size_t offset, art_run_sink *sink)
{
    if (rank <= 1) {
        const art_runs strided = {offset, covered->bytes, covered->strides[0], covered->dims[0]};
        sink->add(sink, rank ? strided : (art_runs){offset, covered->bytes, covered->bytes, 1});
        return;
    }
    for (size_t i = 0; i < covered->dims[rank - 1]; i++) {
        list_axis(covered, rank - 1, offset + i * covered->strides[rank - 1], sink);
    }
}

static void list_runs(const void *args, size_t span_index, art_run_sink *sink)
{
    const footprint covered = footprint_of(&((const art_job_args *)args)->plan.views[span_index]);
    list_axis(&covered, covered.rank, 0, sink);
}

static art_view flat_view(art_number type, art_number via, size_t count, size_t stride)
{
    return (art_view){type, via, 0, 1, {count}, {(ptrdiff_t)stride}};
}

/* Lays an operand out along `axes`, innermost first. A span that overflows fails its task, so the
 * view is then never used. */
static art_span lay_out(art_view *view, const art_job_request *request, const art_operand *operand,
                        const size_t *axes, unsigned access)
{
    const size_t size = art_number_size(operand->type);
    *view = flat_view(operand->type, request->promoted, 1, size);
    size_t extent = size, rank = 0;
    for (size_t i = 0; i < request->rank; i++) {
        const size_t dim = request->dims[axes[i]];
        const int64_t elements = operand->strides[axes[i]];
        if (dim == 1) continue;
        const size_t reach = art_size_mul(art_size_mul(art_magnitude(elements), size), dim - 1);
        extent = art_size_add(extent, reach);
        if (extent > PTRDIFF_MAX / 4)
            return art_span_bytes(operand->name, access, operand->data, SIZE_MAX);
        const ptrdiff_t stride = elements * (ptrdiff_t)size;
        if (stride < 0) view->origin += reach;
        if (rank && stride == view->strides[rank - 1] * (ptrdiff_t)view->dims[rank - 1]) {
            view->dims[rank - 1] *= dim;
        } else {
            view->dims[rank] = dim;
            view->strides[rank] = stride;
            view->rank = ++rank;
        }
    }
    const size_t shift = art_size_mul(art_magnitude(operand->offset), size);
    if (shift > PTRDIFF_MAX / 4)
        return art_span_bytes(operand->name, access, operand->data, SIZE_MAX);
    const uintptr_t first = (uintptr_t)operand->data + (operand->offset < 0 ? 0 - shift : shift);
    art_span span = art_span_bytes(operand->name, access, (void *)(first - view->origin), extent);
    span.list_runs = list_runs;
    return span;
}

static bool spans_meet(const art_span *a, const art_span *b)
{
    const uintptr_t a_base = (uintptr_t)a->base, b_base = (uintptr_t)b->base;
    return a_base < b_base ? b_base - a_base < a->extent : a_base - b_base < b->extent;
}

/* Whether both views have element i in the same bytes, for every i. */
static bool in_step(const art_view *a, const art_view *b)
{
    return art_number_size(a->type) == art_number_size(b->type) && a->rank == b->rank &&
           !memcmp(a->dims, b->dims, a->rank * sizeof a->dims[0]) &&
           !memcmp(a->strides, b->strides, a->rank * sizeof a->strides[0]);
}

/* Makes axes[place] the inner BLOCK_SIDE steps of its axis, and inserts the outer ones at `outer`.
 */
static void split_axis(art_job_request *request, size_t *axes, size_t place, size_t outer)
{
    const size_t axis = axes[place], added = request->rank++;
    request->dims[added] = request->dims[axis] / BLOCK_SIDE;
    request->dims[axis] = BLOCK_SIDE;
    for (size_t i = 0; i < ART_OPERAND_COUNT; i++) {
        int64_t *strides = request->operands[i].strides;
        if (__builtin_mul_overflow(strides[axis], BLOCK_SIDE, &strides[added]))
            strides[added] = INT64_MAX;
    }
    memmove(&axes[outer + 1], &axes[outer], (added - outer) * sizeof *axes);
    axes[outer] = added;
}

/* Walks in squares if an input is transposed. It matters for round sizes, where a column's elements
 * compete for a few sets of the cache; those are also the sizes that divide. */
static void walk_in_blocks(art_job_request *request, size_t *axes)
{
    if (request->rank < 2 || request->rank > ART_ELEMENTWISE_MAX_RANK - 2) return;
    if (request->dims[axes[0]] % BLOCK_SIDE || request->dims[axes[1]] % BLOCK_SIDE) return;
    for (size_t i = ART_OPERAND_A; i < ART_OPERAND_COUNT; i++) {
        const int64_t *strides = request->operands[i].strides;
        if (strides[axes[1]] != 1 || art_magnitude(strides[axes[0]]) < LONG_STRIDE) continue;
        split_axis(request, axes, 0, 2);
        split_axis(request, axes, 1, 3);
        return;
    }
}

bool art_job_plan(art_job *job, const art_job_request *given)
{
    art_job_request blocked = *given, *request = &blocked;
    const art_number working = art_number_working(request->promoted);
    *job = (art_job){.args = {.plan = {.operation = request->operation, .working = working},
                              .count = 1,
                              .b_is_constant = request->b_is_constant}};
    art_job_args *args = &job->args;
    art_view *views = args->plan.views;
    memcpy(args->constant, request->constant, sizeof args->constant);
    for (size_t at = 0; at < ART_ALPHA_BYTES; at += art_number_size(working)) {
        memcpy(args->plan.alpha + at, request->alpha, art_number_size(working));
    }

    /* The walk follows the output through memory. */
    size_t axes[ART_ELEMENTWISE_MAX_RANK], steps[ART_ELEMENTWISE_MAX_RANK] = {0};
    for (size_t axis = 0; axis < request->rank; axis++) {
        steps[axis] = art_magnitude(request->operands[ART_OPERAND_OUT].strides[axis]);
        args->count = art_size_mul(args->count, request->dims[axis]);
    }
    if (args->count == 0) return true;
    sort_axes(axes, steps, request->rank);
    for (size_t i = 0; i < request->rank; i++) {
        if (steps[i] == 0 && request->dims[i] > 1) return false;
    }

    walk_in_blocks(request, axes);

    const art_span *out = &job->spans[ART_OPERAND_OUT];
    job->spans[ART_OPERAND_OUT] = lay_out(&views[ART_OPERAND_OUT], request,
                                          &request->operands[ART_OPERAND_OUT], axes, ART_WRITE);
    if (out->extent == SIZE_MAX) return true;
    if (args->count > out->extent / art_number_size(views[ART_OPERAND_OUT].type)) return false;
    args->serial = footprint_of(&views[ART_OPERAND_OUT]).may_repeat;

    size_t traffic = out->extent;
    bool in_place = false;
    views[ART_OPERAND_B] = flat_view(working, working, args->count, 0);
    for (size_t i = ART_OPERAND_A; i < (request->b_is_constant ? ART_OPERAND_B : ART_OPERAND_COUNT);
         i++) {
        job->spans[i] = lay_out(&views[i], request, &request->operands[i], axes, ART_READ);
        const art_span *input = &job->spans[i];
        traffic = art_size_add(traffic, input->extent);
        if (!spans_meet(input, out) || input->extent == SIZE_MAX) continue;
        in_place = true;
        args->staged |= args->serial || input->base != out->base ||
                        !in_step(&views[i], &views[ART_OPERAND_OUT]);
    }
    args->plan.bypass_cache = !in_place && traffic > UNCACHED_BYTES;
    return true;
}

typedef struct loop {
    const art_elementwise_kernels *kernels;
    art_elementwise plan;
    void *data[ART_OPERAND_COUNT];
    size_t count, per_item;
} loop;

static void run_item(void *context, size_t item)
{
    const loop *work = context;
    const size_t begin = item * work->per_item, end = art_min(begin + work->per_item, work->count);
    art_elementwise_run(work->kernels, &work->plan, work->data, begin, end, art_thread_scratch());
}

static void run_job(const void *job_args, void *const *data)
{
    static const art_elementwise_kernels *const variants[] = ART_VARIANTS(art_elementwise);
    const art_job_args *args = job_args;
    const art_view *out = &args->plan.views[ART_OPERAND_OUT];
    const size_t size = art_number_size(out->type);
    loop work = {variants[art_active_isa()],
                 args->plan,
                 {data[0], data[1], data[2]},
                 args->count,
                 ITEM_BYTES / size};
    if (args->b_is_constant) work.data[ART_OPERAND_B] = (void *)args->constant;
    if (args->staged) {
        work.plan.views[ART_OPERAND_OUT] = flat_view(out->type, out->via, args->count, size);
        work.data[ART_OPERAND_OUT] = data[ART_OPERAND_COUNT];
    }
    if (args->serial || args->count * size < PARALLEL_BYTES) work.per_item = args->count;
    art_parallel_for(art_ceil_div(args->count, work.per_item), run_item, &work);
    if (args->staged) {
        art_view_scatter(out, data[ART_OPERAND_OUT], data[ART_OPERAND_COUNT], 0, args->count);
    }
}

aclError art_job_submit(const art_job *job, aclrtStream stream)
{
    ART_TRY(art_check_stream_usable(stream));
    if (job->args.count == 0) return ACL_SUCCESS;
    art_work work = *ART_WORK(run_job, job->args, job->spans);
    if (job->args.staged) {
        work.temporary_bytes =
            job->args.count * art_number_size(job->args.plan.views[ART_OPERAND_OUT].type);
    }
    return art_submit(stream, &work);
}
