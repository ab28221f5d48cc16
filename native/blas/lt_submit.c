/* A checked transform as a task: the bytes that it touches, and what to do if they overlap. */
#include "blas/lt.h"
#include "runtime/gate.h"

enum { TEMPORARY = ART_LT_B + 1 };

typedef struct task {
    art_matrix matrices[3];
    bool copied[3]; /* the input overlaps C, so it moves to temporary memory first */
    bool with_b;
    art_scale alpha, beta;
} task;

/* From the start of a block to the last byte that `length` positions of each line touch in it. */
static size_t block_bytes(const art_matrix *matrix, size_t length)
{
    if (matrix->order == ART_LINEAR) return art_format_bytes(matrix->format, length);
    /* A permutation may put any line of the last period at the end. */
    size_t last = 0;
    for (size_t line = (matrix->lines - 1) & -art_order_period(matrix->order); line < matrix->lines;
         line++)
        last = art_max(last, art_matrix_offset(matrix, line, art_min(length, ART_STRIP) - 1));
    return last + art_format_bytes(matrix->format, 1);
}

static size_t extent(const art_matrix *matrix)
{
    const size_t before = art_matrix_blocks(matrix) - 1;
    const size_t left = matrix->length - (matrix->order == ART_LINEAR ? 0 : before * ART_STRIP);
    return before * matrix->stride + block_bytes(matrix, left);
}

/* A tiled matrix is solid but for its last lines and its last block. */
static void list_tiled_runs(const void *args, size_t span_index, art_run_sink *sink)
{
    const art_matrix *matrix = &((const task *)args)->matrices[span_index];
    const size_t period = art_order_period(matrix->order), run = art_order_run(matrix->order);
    const size_t solid_lines = matrix->lines & -period, whole_blocks = matrix->length / ART_STRIP;
    const size_t run_bytes = art_format_bytes(matrix->format, run);
    const size_t period_bytes = art_format_bytes(matrix->format, period * ART_STRIP);

    if (solid_lines && whole_blocks)
        sink->add(sink,
                  (art_runs){0, solid_lines / period * period_bytes, matrix->stride, whole_blocks});
    for (size_t line = solid_lines; line < matrix->lines && whole_blocks; line++)
        for (size_t position = 0; position < ART_STRIP; position += run)
            sink->add(sink, (art_runs){art_matrix_offset(matrix, line, position), run_bytes,
                                       matrix->stride, whole_blocks});
    for (size_t line = 0; line < art_min(period, matrix->lines); line++) {
        const size_t repeats = art_ceil_div(matrix->lines - line, period);
        for (size_t position = whole_blocks * ART_STRIP; position < matrix->length;
             position += run) {
            const size_t bytes =
                art_format_bytes(matrix->format, art_min(run, matrix->length - position));
            sink->add(sink, (art_runs){art_matrix_offset(matrix, line, position), bytes,
                                       period_bytes, repeats});
        }
    }
}

static art_span span_of(const art_lt_operand *operand, const art_matrix *matrix, unsigned access)
{
    if (matrix->order == ART_LINEAR)
        return art_span_strided(operand->name, access, operand->data,
                                block_bytes(matrix, matrix->length), matrix->stride, matrix->lines);
    return (art_span){operand->name, access, operand->data, extent(matrix), {0}, list_tiled_runs};
}

/* Where the blocks of a matrix lie. A lone block has no stride. */
typedef struct footprint {
    uintptr_t start;
    size_t extent, width, stride;
} footprint;

static footprint footprint_of(const art_span *span, const art_matrix *matrix)
{
    return (footprint){(uintptr_t)span->base, span->extent, block_bytes(matrix, matrix->length),
                       art_matrix_blocks(matrix) > 1 ? matrix->stride : 0};
}

/* Parts of one larger matrix interleave without sharing a byte, which their one stride shows. */
static bool may_overlap(footprint low, footprint high)
{
    if (low.start > high.start) return may_overlap(high, low);
    const size_t distance = high.start - low.start, stride = low.stride;
    if (distance >= low.extent) return false;
    if (!stride || (high.stride && high.stride != stride)) return true;
    return distance % stride < low.width || distance % stride + high.width > stride;
}

/* Each element of the input has the very bytes of its result. */
static bool is_in_place(const art_lt_operand *input, const art_lt_operand *c)
{
    return input->data == c->data && !art_lt_is_transposed(input) &&
           input->layout.order == c->layout.order && input->layout.ld == c->layout.ld &&
           art_format_bits(art_lt_matrix(input).format) == art_format_bits(art_lt_matrix(c).format);
}

static bool hardware_copies(const art_lt_operand *input, const art_lt_operand *c)
{
    return art_lt_is_fp4(input) || art_lt_is_fp4(c) ||
           (art_lt_is_permuted(input) && art_lt_is_transposed(input));
}

static art_matrix compact(art_matrix matrix)
{
    matrix.order = ART_LINEAR;
    matrix.stride = art_format_bytes(matrix.format, matrix.length);
    return matrix;
}

static size_t copy_bytes(const art_matrix *matrix)
{
    return matrix->lines * compact(*matrix).stride;
}

static void copy_compactly(art_matrix matrix, const uint8_t *from, uint8_t *to)
{
    matrix.crossed = false;
    const art_transform copy = {
        .a = matrix, .c = compact(matrix), .alpha = art_scale_one(matrix.format)};
    art_lt_compute(copy, (art_transform_data){.a = from, .c = to});
}

static void run(const void *args, void *const *data)
{
    task job = *(const task *)args;
    const uint8_t *inputs[] = {[ART_LT_A] = data[ART_LT_A], [ART_LT_B] = data[ART_LT_B]};
    size_t used = 0;
    for (size_t i = 0; i < ART_COUNT(inputs); i++) {
        if (!job.copied[i]) continue;
        uint8_t *copy = (uint8_t *)data[TEMPORARY] + used;
        copy_compactly(job.matrices[i], inputs[i], copy);
        inputs[i] = copy;
        job.matrices[i] = compact(job.matrices[i]);
        used += copy_bytes(&job.matrices[i]);
    }
    const art_transform transform = {
        .a = job.matrices[ART_LT_A],
        .b = job.matrices[ART_LT_B],
        .c = job.matrices[ART_LT_C],
        .alpha = job.alpha,
        .beta = job.beta,
        .with_b = job.with_b,
    };
    art_lt_compute(transform,
                   (art_transform_data){inputs[ART_LT_A], inputs[ART_LT_B], data[ART_LT_C]});
}

aclblasStatus_t art_lt_submit(const art_lt_request *request, aclrtStream stream)
{
    if (art_check_context()) return ACLBLAS_STATUS_NOT_INITIALIZED;
    if (art_check_stream_owner(stream)) return ACLBLAS_STATUS_INVALID_VALUE;

    const art_lt_operand *c = &request->operands[ART_LT_C];
    task job = {
        .with_b = request->count > ART_LT_B, .alpha = request->alpha, .beta = request->beta};
    art_span spans[3] = {[ART_LT_B] = {.name = "B"}};
    art_work work = *ART_WORK(run, job, spans);
    const art_matrix output = art_lt_matrix(c);
    job.matrices[ART_LT_C] = output;
    spans[ART_LT_C] = span_of(c, &output, ART_WRITE);

    for (size_t i = 0; i < request->count; i++) {
        const art_lt_operand *input = &request->operands[i];
        if (input == c) continue;
        art_matrix *matrix = &job.matrices[i];
        *matrix = art_lt_matrix(input);
        matrix->crossed ^= output.crossed;
        spans[i] = span_of(input, matrix, ART_READ);

        job.copied[i] =
            may_overlap(footprint_of(&spans[i], matrix), footprint_of(&spans[ART_LT_C], &output)) &&
            !is_in_place(input, c);
        if (!job.copied[i]) continue;
        work.temporary_bytes += copy_bytes(matrix);
        if (!hardware_copies(input, c))
            art_hardware_differs(
                "C overlaps %s, which on the device gives undefined values unless they have one "
                "address, element size, order and LD, and no transpose",
                input->name);
    }

    /* The vendor waits where it must free temporary memory, and ignores how that wait ends. */
    const bool blocks = art_lt_count(request, art_lt_is_permuted) || art_lt_a_or_c_is_fp4(request);
    const aclError error = blocks ? art_submit_and_wait(stream, &work) : art_submit(stream, &work);
    const bool failed = blocks ? error == ACL_ERROR_RT_MEMORY_ALLOCATION : error != ACL_SUCCESS;
    return failed ? ACLBLAS_STATUS_INTERNAL_ERROR : ACLBLAS_STATUS_SUCCESS;
}
