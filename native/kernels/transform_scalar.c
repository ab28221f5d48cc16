/* The matrix transform in plain C11, an element at a time. */
#include "kernels/formats.h"
#include "kernels/transform.h"

#include <math.h>

/* The code of a magnitude in a format with `fraction` bits whose smallest normal number is
 * `smallest`. Beside a power of two whose last bit is the format's, one addition rounds. */
static uint32_t round_magnitude(float magnitude, unsigned fraction, float smallest)
{
    const uint32_t binade = art_float_bits(fmaxf(magnitude, smallest)) & 0x7F800000U;
    const float sum = magnitude + art_float_from_bits(binade + ((23 - fraction) << 23));
    return (art_float_bits(sum) & 0xFFU) + ((binade - art_float_bits(smallest)) >> (23 - fraction));
}

static uint32_t narrow(art_format format, float value)
{
    const uint32_t sign = art_float_bits(value) >> 31;
    const float magnitude = fabsf(value);
    switch (format) {
    case ART_F16: return art_narrow_f16(value);
    case ART_BF16: return art_narrow_bf16(value);
    case ART_E4M3:
        if (isnan(value)) return 0x7F;
        return sign << 7 | round_magnitude(fminf(magnitude, 448.0F), 3, 0x1p-6F);
    case ART_E5M2:
        if (isnan(value)) return 0x7F;
        return sign << 7 | round_magnitude(fminf(magnitude, 65536.0F), 2, 0x1p-14F);
    case ART_FP4: {
        /* The device rounds twice. */
        const float coarse = art_widen_bf16(art_narrow_bf16(magnitude));
        return isnan(value) ? 0 : sign << 3 | round_magnitude(fminf(coarse, 6.0F), 1, 1.0F);
    }
    default: return art_float_bits(value);
    }
}

/* The small formats are binary16 with fewer bits and another bias. */
static float widen(art_format format, uint32_t code)
{
    switch (format) {
    case ART_F16: return art_widen_f16((uint16_t)code);
    case ART_BF16: return art_widen_bf16((uint16_t)code);
    case ART_E4M3:
        if ((code & 0x7FU) == 0x7FU) return NAN;
        return art_widen_f16((uint16_t)((code & 0x80U) << 8 | (code & 0x7FU) << 7)) * 0x1p8F;
    case ART_E5M2: return art_widen_f16((uint16_t)(code << 8));
    case ART_FP4: return art_widen_f16((uint16_t)((code & 8U) << 12 | (code & 7U) << 9)) * 0x1p14F;
    default: return art_float_from_bits(code);
    }
}

static uint32_t widen_integer(art_format format, uint32_t code)
{
    return format == ART_I8 ? (code ^ 0x80U) - 0x80U : code;
}

static uint32_t narrow_integer(art_format format, uint32_t value)
{
    if (format == ART_I32 || value + 0x80U <= 0xFFU) return value;
    return value >> 31 ? 0x80 : 0x7F;
}

/* The code of the input's element that belongs to C's (line, position). */
static uint32_t load(const art_matrix *matrix, const uint8_t *base, size_t line, size_t position)
{
    const size_t own_line = matrix->crossed ? position : line;
    const size_t own_position = matrix->crossed ? line : position;
    const uint8_t *from = base + art_matrix_offset(matrix, own_line, own_position);
    uint32_t word;
    uint16_t half;
    switch (art_format_bits(matrix->format)) {
    case 4: return *from >> (own_position % 2 * 4) & 0xFU;
    case 8: return *from;
    case 16: memcpy(&half, from, sizeof half); return half;
    default: memcpy(&word, from, sizeof word); return word;
    }
}

static void store(const art_matrix *matrix, uint8_t *base, size_t line, size_t position,
                  uint32_t code)
{
    uint8_t *to = base + art_matrix_offset(matrix, line, position);
    const uint16_t half = (uint16_t)code;
    switch (art_format_bits(matrix->format)) {
    case 4: *to = (uint8_t)(position % 2 ? (*to & 0x0FU) | code << 4 : (*to & 0xF0U) | code); break;
    case 8: *to = (uint8_t)code; break;
    case 16: memcpy(to, &half, sizeof half); break;
    default: memcpy(to, &code, sizeof code); break;
    }
}

static uint32_t combine(const art_transform *transform, uint32_t a, uint32_t b)
{
    if (art_format_is_integer(transform->c.format)) {
        uint32_t sum = transform->alpha.integer * widen_integer(transform->a.format, a);
        if (transform->with_b)
            sum += transform->beta.integer * widen_integer(transform->b.format, b);
        return narrow_integer(transform->c.format, sum);
    }
    float sum = transform->alpha.real * widen(transform->a.format, a);
    if (transform->with_b) sum += transform->beta.real * widen(transform->b.format, b);
    return narrow(transform->c.format, sum);
}

static void transform_tile(const art_transform_plan *plan, art_tile tile)
{
    const art_transform *transform = &plan->transform;
    const bool keeps_codes = art_transform_keeps_codes(transform);
    for (size_t line = tile.line; line < tile.line + tile.lines; line++) {
        for (size_t position = tile.position; position < tile.position + tile.length; position++) {
            const uint32_t a = load(&transform->a, plan->data.a, line, position);
            const uint32_t b =
                transform->with_b ? load(&transform->b, plan->data.b, line, position) : 0;
            store(&transform->c, plan->data.c, line, position,
                  keeps_codes ? a : combine(transform, a, b));
        }
    }
}

static void transform_tiles(const art_transform_plan *plan, size_t first, size_t count,
                            void *scratch)
{
    (void)scratch;
    for (size_t index = first; index < first + count; index++)
        transform_tile(plan, art_plan_tile(plan, index));
}

const art_transform_kernels art_transform_scalar = {.tiles = transform_tiles};
