/* The matrix transform as a pipeline.
 *
 * A tile is what gets prefetched at once, and is cut into panels, which fit the first cache. For a
 * panel, each input becomes a window: strips in its own format, in C's orientation. That is the
 * input itself where it is laid out as C is, and otherwise a buffer that is gathered, and
 * transposed if need be. One loop then widens, combines and narrows strips in the order of C's
 * memory. */
#include "kernels/transform_gather.h"
#include "kernels/transform_strip.h"

enum {
    PANEL_BYTES = 128 << 10,        /* of an input, at most */
    BUFFER_BYTES = 3 * PANEL_BYTES, /* padding at most triples a line */
    NARROW_PANEL_LINES = 128,       /* lines shorter than a strip need company to pay for a panel */
    EDGE_LINES_AHEAD = 16,
    RUN_STRIPS = 32, /* the most that are combined at a time; a period of every order */
    TABLE_BYTES = 128,
    WIDE_BYTES = ART_STRIP * 4,
    RUN_BYTES = RUN_STRIPS * WIDE_BYTES,
};

/* How strips of the inputs become strips of the result. */
typedef enum method {
    COPY,
    COPY_E4M3,
    LOOK_UP, /* FP8 from FP8, or FP4 from FP4 */
    COMBINE,
} method;

typedef struct pipeline {
    art_transform_plan plan;
    method method;
    lookahead ahead;
    uint8_t table[TABLE_BYTES];
    _Alignas(CACHE_LINE) uint8_t wide[RUN_BYTES], combined[RUN_BYTES + 2 * CACHE_LINE],
        permuted[RUN_BYTES];
    _Alignas(CACHE_LINE) uint8_t band[BUFFER_BYTES], a[BUFFER_BYTES], b[BUFFER_BYTES];
} pipeline;

_Static_assert(sizeof(pipeline) <= ART_TRANSFORM_SCRATCH_BYTES,
               "the buffers fit the scratch memory");

ART_INLINE bool is_laid_out_as(const art_matrix *input, const art_matrix *c)
{
    return !input->crossed && input->order == c->order && c->order <= ART_STACKED;
}

static void transpose(pipeline *pipe, const art_matrix *input, const uint8_t *base, art_tile panel,
                      window to)
{
    WITH_BITS(input->format, gather_crossed, false, input, base, art_input_tile(input, panel), to,
              pipe->band, &pipe->ahead);
}

static window fetch(pipeline *pipe, const art_matrix *input, const uint8_t *base, art_tile panel,
                    uint8_t *buffer)
{
    const size_t bits = art_format_bits(input->format);
    if (is_laid_out_as(input, &pipe->plan.transform.c) && panel.length % ART_STRIP == 0)
        return own_window(bits, input, base, panel);
    if (input->crossed) {
        const window to = buffer_window(buffer, ART_LINEAR, bits, panel.lines, panel.length);
        transpose(pipe, input, base, panel, to);
        return to;
    }
    const window to = buffer_window(buffer, input->order, bits, panel.lines, panel.length);
    WITH_BITS(input->format, gather, input, base, panel, to, &pipe->ahead);
    return to;
}

/* Strips of an input, in the order in which C stores theirs. */
typedef struct walk {
    const uint8_t *at;
    size_t step;
} walk;

ART_INLINE walk along(window w, size_t line, size_t index)
{
    return (walk){w.base + line * w.line_pitch + index * w.strip_pitch, w.strip_pitch};
}

ART_INLINE walk down(window w, size_t line, size_t index)
{
    return (walk){along(w, line, index).at, w.line_pitch};
}

/* Writes scale * from + addend as wide strips in a row. `addend` is wide, or has no strips. */
ART_INLINE void widen_as(art_format format, uint8_t *to, walk from, art_scale scale, walk addend,
                         size_t count)
{
    const bool integer = art_format_is_integer(format);
    for (size_t i = 0; i < count; i++) {
        strip wide = load_strip(format, from.at + i * from.step);
        if (!art_scale_is_one(format, scale)) wide = scale_strip(integer, wide, scale);
        if (addend.at)
            wide = add_strips(integer, load_strip(ART_F32, addend.at + i * addend.step), wide);
        store_strip(ART_F32, to + i * WIDE_BYTES, wide);
    }
}

static walk widen(art_format format, uint8_t *to, walk from, art_scale scale, walk addend,
                  size_t count)
{
    WITH_FORMAT(format, widen_as, to, from, scale, addend, count);
    return (walk){to, WIDE_BYTES};
}

ART_INLINE void narrow_as(art_format format, uint8_t *to, walk from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        store_strip(format, to + i * strip_bytes(art_format_bits(format)),
                    load_strip(ART_F32, from.at + i * from.step));
}

static void narrow(art_format format, uint8_t *to, walk from, size_t count)
{
    WITH_FORMAT(format, narrow_as, to, from, count);
}

/* Separate short loops beat one long one, whose chain of dependent steps the processor cannot
 * overlap. A step that would change nothing is left out. */
ART_INLINE void combine(size_t bits, pipeline *pipe, uint8_t *to, walk a, walk b, size_t count)
{
    const art_transform *transform = &pipe->plan.transform;
    uint8_t *last = bits == 32 ? to : pipe->wide;
    walk sum = a;
    if (art_format_bits(transform->a.format) < 32 ||
        !art_scale_is_one(transform->a.format, transform->alpha))
        sum = widen(transform->a.format, transform->with_b ? pipe->wide : last, a, transform->alpha,
                    (walk){0}, count);
    if (transform->with_b) sum = widen(transform->b.format, last, b, transform->beta, sum, count);
    if (bits < 32) narrow(transform->c.format, to, sum, count);
}

static void look_up(size_t bits, const uint8_t *restrict table, uint8_t *to, walk from,
                    size_t count)
{
    if (bits == 8)
        for (size_t i = 0; i < count; i++)
            look_up_fp8_strip(to + i * strip_bytes(8), from.at + i * from.step, table);
    else
        for (size_t i = 0; i < count; i++)
            look_up_fp4_strip(to + i * strip_bytes(4), from.at + i * from.step, table);
}

/* Writes `count` strips of the result in a row. */
ART_INLINE void produce(size_t bits, pipeline *pipe, uint8_t *to, walk a, walk b, size_t count)
{
    if (pipe->method == COMBINE)
        combine(bits, pipe, to, a, b, count);
    else if (bits <= 8 && pipe->method == LOOK_UP)
        look_up(bits, pipe->table, to, a, count);
    else if (bits == 8 && pipe->method == COPY_E4M3)
        for (size_t i = 0; i < count; i++) copy_e4m3_strip(to + i * ART_STRIP, a.at + i * a.step);
    else if (a.step == strip_bytes(bits))
        copy_bytes(to, a.at, count * a.step);
    else
        for (size_t i = 0; i < count; i++)
            copy_strip(bits, to + i * strip_bytes(bits), a.at + i * a.step);
}

/* Whether a walk over A is the result already. */
ART_INLINE bool is_result(size_t bits, const pipeline *pipe, walk a)
{
    return pipe->method == COPY && a.step == strip_bytes(bits);
}

/* Writes strips in a row to C. Short runs let reads, arithmetic and writes overlap. Streaming holds
 * back the start of a cache line until the next run has completed it. */
ART_INLINE void write_strips(size_t bits, pipeline *pipe, uint8_t *to, walk a, walk b, size_t count)
{
    const uint8_t *ready = is_result(bits, pipe, a) ? a.at : NULL;
    /* Without our prefetches, memory is read only between the bursts of streamed writes. */
    const size_t run = pipe->plan.stream && !pipe->plan.prefetch ? RUN_STRIPS / 2 : RUN_STRIPS;
    size_t held = 0;
    while (count) {
        const size_t now = art_min(run, count);
        count -= now;
        advance(&pipe->ahead, now);
        if (!pipe->plan.stream) {
            produce(bits, pipe, to, a, b, now);
            to += now * strip_bytes(bits);
        } else {
            if (!ready) produce(bits, pipe, pipe->combined + held, a, b, now);
            const size_t bytes = held + now * strip_bytes(bits);
            held = count ? (uintptr_t)(to + bytes) % CACHE_LINE : 0;
            stream_bytes(to, ready ? ready : pipe->combined, bytes - held);
            to += bytes - held;
            if (ready)
                ready += bytes - held;
            else if (held)
                memmove(pipe->combined, pipe->combined + bytes - held, CACHE_LINE);
        }
        a.at += now * a.step;
        b.at += now * b.step;
    }
}

ART_INLINE void write_lines(size_t bits, pipeline *pipe, art_tile panel, window a, window b)
{
    const art_matrix *c = &pipe->plan.transform.c;
    const size_t strips = panel.length / ART_STRIP, stride = c->stride;
    uint8_t *to = pipe->plan.data.c + art_matrix_offset(c, panel.line, panel.position);
    const bool ragged = pipe->plan.stream && ((uintptr_t)to | stride) % CACHE_LINE;
    for (size_t line = 0; line < panel.lines; line++, to += stride) {
        if (ragged) {
            /* The cache lines at both ends are not written whole, so they must be read. */
            __builtin_prefetch(to + EDGE_LINES_AHEAD * stride, 1);
            __builtin_prefetch(to + EDGE_LINES_AHEAD * stride + strips * strip_bytes(bits), 1);
        }
        write_strips(bits, pipe, to, along(a, line, 0), along(b, line, 0), strips);
    }
}

/* One column of strips, which may be short, a period of lines at a time. */
ART_INLINE void write_column(size_t bits, pipeline *pipe, art_tile column, walk a, walk b)
{
    const art_matrix *c = &pipe->plan.transform.c;
    uint8_t *base = pipe->plan.data.c;
    if (c->order == ART_STACKED && column.length == ART_STRIP) {
        write_strips(bits, pipe, base + art_matrix_offset(c, column.line, column.position), a, b,
                     column.lines);
        return;
    }
    for (size_t done = 0; done < column.lines; done += RUN_STRIPS) {
        const art_tile run = {column.line + done, column.position,
                              art_min(RUN_STRIPS, column.lines - done), column.length};
        const size_t solid = solid_lines(c->order, run);
        const uint8_t *strips = is_result(bits, pipe, a) ? a.at : pipe->combined;
        uint8_t *to = base + art_matrix_offset(c, run.line, run.position);
        advance(&pipe->ahead, run.lines);
        if (strips == pipe->combined) produce(bits, pipe, pipe->combined, a, b, run.lines);
        if (c->order == ART_LINEAR) {
            const size_t stride = c->stride;
            for (size_t line = 0; line < run.lines; line++)
                write_elements(bits, to + line * stride, strips + line * strip_bytes(bits),
                               run.length);
        } else {
            if (solid < run.lines) move_ragged(c, true, base, strips, run);
            permute_strips(bits, c->order, true, pipe->plan.stream ? pipe->permuted : to, strips,
                           solid);
            if (pipe->plan.stream) stream_bytes(to, pipe->permuted, solid * strip_bytes(bits));
        }
        a.at += RUN_STRIPS * a.step;
        b.at += RUN_STRIPS * b.step;
    }
}

ART_INLINE void write_panel(size_t bits, pipeline *pipe, art_tile panel, window a, window b)
{
    if (pipe->plan.transform.c.order == ART_LINEAR && panel.length >= ART_STRIP) {
        write_lines(bits, pipe, panel, a, b);
        return;
    }
    for (size_t index = 0; index < strips_in(panel.length); index++)
        write_column(bits, pipe, column_of(panel, index), down(a, 0, index), down(b, 0, index));
}

static void transpose_directly(pipeline *pipe, art_tile panel)
{
    const art_transform_plan *plan = &pipe->plan;
    const art_matrix *a = &plan->transform.a, *c = &plan->transform.c;
    const window to = own_window(art_format_bits(c->format), c, plan->data.c, panel);
    if (!plan->stream) {
        transpose(pipe, a, plan->data.a, panel, to);
        return;
    }
    WITH_BITS(a->format, gather_crossed, true, a, plan->data.a, art_input_tile(a, panel), to,
              pipe->band, &pipe->ahead);
}

/* A panel has whole strips, or else only one short strip of each line. */
static void transform_panel(pipeline *pipe, art_tile panel)
{
    const art_transform *transform = &pipe->plan.transform;
    const size_t bits = art_format_bits(transform->c.format);
    const bool whole_blocks = panel.lines % ART_STRIP == 0 && panel.length % block_lines(bits) == 0;
    if (pipe->plan.direct && (whole_blocks || is_thin(bits, &transform->a, panel))) {
        transpose_directly(pipe, panel);
        return;
    }
    const window a = fetch(pipe, &transform->a, pipe->plan.data.a, panel, pipe->a);
    const window b =
        transform->with_b ? fetch(pipe, &transform->b, pipe->plan.data.b, panel, pipe->b) : a;
    WITH_BITS(transform->c.format, write_panel, pipe, panel, a, b);
}

/* Enough lines of C to use up each cache line of a crossed input. */
static size_t lines_to_use(const art_matrix *input)
{
    if (!input->crossed || input->order != ART_LINEAR) return ART_STRIP;
    return art_max(ART_STRIP, CACHE_LINE * 8 / art_format_bits(input->format));
}

static void transform_tile(pipeline *pipe, art_tile tile)
{
    const art_transform *transform = &pipe->plan.transform;
    const art_matrix *a = &transform->a, *b = transform->with_b ? &transform->b : a;
    const size_t bits = art_max(art_format_bits(a->format), art_format_bits(b->format));
    const size_t lines =
        tile.length < ART_STRIP ? NARROW_PANEL_LINES : art_max(lines_to_use(a), lines_to_use(b));
    const size_t longest = PANEL_BYTES * 8 / bits / art_min(lines, tile.lines) & -(size_t)ART_STRIP;
    const size_t whole = tile.length - tile.length % ART_STRIP;
    for (size_t line = 0; line < tile.lines; line += lines) {
        art_tile panel = {.line = tile.line + line, .lines = art_min(lines, tile.lines - line)};
        for (size_t done = 0; done < tile.length; done += panel.length) {
            panel.position = tile.position + done;
            panel.length = done < whole ? art_min(longest, whole - done) : tile.length - done;
            transform_panel(pipe, panel);
        }
    }
}

static method choose_method(const art_transform *transform)
{
    const art_format format = transform->c.format;
    const size_t bits = art_format_bits(format);
    if (art_transform_keeps_codes(transform)) return COPY;
    if (art_transform_only_moves(transform)) return COPY_E4M3;
    if (transform->with_b || art_format_is_integer(format)) return COMBINE;
    return bits <= 8 && art_format_bits(transform->a.format) == bits ? LOOK_UP : COMBINE;
}

/* The table is what the arithmetic makes of the codes, so the two cannot disagree. */
static void fill_table(pipeline *pipe)
{
    const size_t bits = art_format_bits(pipe->plan.transform.c.format);
    const walk bytes = {pipe->table, strip_bytes(bits)};
    for (size_t i = 0; i < TABLE_BYTES; i++) pipe->table[i] = (uint8_t)i;
    combine(bits, pipe, pipe->table, bytes, bytes, TABLE_BYTES / bytes.step);
}

static void transform_tiles(const art_transform_plan *plan, size_t first, size_t count,
                            void *scratch)
{
    const art_transform *transform = &plan->transform;
    pipeline *pipe = scratch;
    pipe->plan = *plan;
    pipe->method = choose_method(transform);
    if (pipe->method == LOOK_UP) fill_table(pipe);
    pipe->ahead.pace = 0;

    /* Each strip is work once for each input that is gathered, and once more to be written. */
    const size_t passes = !plan->direct + !is_laid_out_as(&transform->a, &transform->c) +
                          (transform->with_b && !is_laid_out_as(&transform->b, &transform->c));
    art_tile tile = art_plan_tile(plan, first);
    for (size_t index = first; index < first + count; index++) {
        const art_tile next = art_plan_tile(plan, index + 1);
        if (plan->prefetch)
            pipe->ahead = look_ahead(plan, next, passes * tile.lines * strips_in(tile.length));
        transform_tile(pipe, tile);
        tile = next;
    }
    if (plan->stream) art_stream_fence();
}

const art_transform_kernels ART_VARIANT(art_transform) = {transform_tiles, ART_VECTOR_BYTES};
