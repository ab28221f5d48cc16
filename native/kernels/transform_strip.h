/* A strip in registers: widened from any format to 32 bits, and narrowed back. */
#ifndef ART_KERNELS_TRANSFORM_STRIP_H
#define ART_KERNELS_TRANSFORM_STRIP_H

#include "kernels/formats.h"
#include "kernels/formats_simd.h"
#include "kernels/simd_bytes.h"
#include "kernels/transform.h"

enum { STRIP_VECTORS = ART_STRIP / ART_LANES };

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare. */
#define EACH_VECTOR(i) \
    ART_UNROLLED       \
    for (int i = 0; i < STRIP_VECTORS; i++)
#define EACH_PAIR(i) \
    ART_UNROLLED     \
    for (int i = 0; i < STRIP_VECTORS; i += 2)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Calls an inline function with the format as a constant first argument. */
#define WITH_FORMAT(format, function, ...)                 \
    switch (format) {                                      \
    case ART_F32: function(ART_F32, __VA_ARGS__); break;   \
    case ART_F16: function(ART_F16, __VA_ARGS__); break;   \
    case ART_BF16: function(ART_BF16, __VA_ARGS__); break; \
    case ART_E4M3: function(ART_E4M3, __VA_ARGS__); break; \
    case ART_E5M2: function(ART_E5M2, __VA_ARGS__); break; \
    case ART_FP4: function(ART_FP4, __VA_ARGS__); break;   \
    case ART_I8: function(ART_I8, __VA_ARGS__); break;     \
    case ART_I32: function(ART_I32, __VA_ARGS__); break;   \
    }

/* Floats, or for the integer formats the bits of integers. */
typedef struct strip {
    vf32 part[STRIP_VECTORS];
} strip;

/* The small formats are binary16 with fewer bits and another bias, so they widen through it and
 * no step meets a subnormal float. This loads 2 * ART_LANES of them as binary16. */
ART_INLINE vu16 load_as_f16(art_format format, const uint8_t *from)
{
    if (format == ART_FP4) {
        const vu32 pairs = (vu32)vi32_load_i8(from);
        const vi16 nibbles = (vi16)((pairs << 12 & 0xF000U) | pairs << 24); /* at the top */
        return (vu16)(nibbles >> 3) & 0x8E00;
    }
    if (format == ART_E5M2) return vu16_load_i8(from) << 8;
    /* Bit 14 holds a copy of the sign. Clear it, unless a carry shows the code of NaN. */
    const vu16 half = vu16_load_i8(from) << 7;
    return half ^ ((half + 0x80) & 0x4000);
}

ART_INLINE strip widen_small_floats(art_format format, const uint8_t *from)
{
    strip wide;
    EACH_PAIR (i) {
        const vu16 half = load_as_f16(format, from + art_format_bytes(format, i * ART_LANES));
        wide.part[i] = vf32_load_f16(&half);
        wide.part[i + 1] = vf32_load_f16((const uint8_t *)&half + sizeof half / 2);
    }
    if (format == ART_E5M2) return wide;
    EACH_VECTOR (i) wide.part[i] *= format == ART_FP4 ? 0x1p14F : 0x1p8F;
    return wide;
}

ART_INLINE strip load_strip(art_format format, const uint8_t *from)
{
    strip wide;
    switch (format) {
    case ART_F16:
        EACH_VECTOR (i) wide.part[i] = vf32_load_f16(from + 2 * i * ART_LANES);
        break;
    case ART_BF16:
        EACH_VECTOR (i) wide.part[i] = vf32_load_bf16(from + 2 * i * ART_LANES);
        break;
    case ART_E4M3:
    case ART_E5M2:
    case ART_FP4: return widen_small_floats(format, from);
    case ART_I8:
        EACH_VECTOR (i) wide.part[i] = (vf32)vi32_load_i8(from + i * ART_LANES);
        break;
    default:
        EACH_VECTOR (i) wide.part[i] = vf32_load(from + 4 * i * ART_LANES);
        break;
    }
    return wide;
}

ART_INLINE strip scale_strip(bool integer, strip wide, art_scale scale)
{
    EACH_VECTOR (i) {
        wide.part[i] =
            integer ? (vf32)((vu32)wide.part[i] * scale.integer) : wide.part[i] * scale.real;
    }
    return wide;
}

ART_INLINE strip add_strips(bool integer, strip a, strip b)
{
    EACH_VECTOR (i) {
        a.part[i] = integer ? (vf32)((vu32)a.part[i] + (vu32)b.part[i]) : a.part[i] + b.part[i];
    }
    return a;
}

/* The FP8 code without its sign; for NaN, a large number. Beside a power of two whose last bit is
 * the format's, one addition rounds. */
ART_INLINE vi32 fp8_magnitude(art_format format, vf32 value)
{
    const bool e4m3 = format == ART_E4M3;
    const unsigned shift = 23 - (e4m3 ? 3 : 2);
    const float smallest_normal = e4m3 ? 0x1p-6F : 0x1p-14F;
    const float largest = e4m3 ? 448.0F : 65536.0F; /* which takes the code of infinity */
    const vf32 magnitude = vf32_min(vf32_splat(largest), vf32_abs(value));
    const vu32 binade = (vu32)vf32_max(magnitude, vf32_splat(smallest_normal)) & 0x7F800000U;
    const vu32 anchor = binade + (shift << 23);
    const vu32 steps = (vu32)(magnitude + (vf32)anchor) - anchor;
    return (vi32)(steps + ((binade - art_float_bits(smallest_normal)) >> shift));
}

/* Clamping the bits of a float to a byte keeps its sign. */
ART_INLINE void narrow_to_bytes(art_format format, uint8_t *to, strip wide)
{
    ART_UNROLLED
    for (int first = 0; first < STRIP_VECTORS; first += ART_PACKED_VECTORS) {
        vi32 values[ART_PACKED_VECTORS];
        ART_UNROLLED
        for (int i = 0; i < ART_PACKED_VECTORS; i++) values[i] = (vi32)wide.part[first + i];
        vi8_packed bytes = vi8_pack(values);
        if (format != ART_I8) {
            ART_UNROLLED
            for (int i = 0; i < ART_PACKED_VECTORS; i++)
                values[i] = fp8_magnitude(format, wide.part[first + i]);
            const vi8_packed codes = vi8_pack(values);
            bytes = codes | (bytes & (codes != 0x7F) & -128);
        }
        memcpy(to + first * ART_LANES, &bytes, sizeof bytes);
    }
}

ART_INLINE void narrow_to_bf16(uint8_t *to, strip wide)
{
    EACH_PAIR (i) {
        const vu16 codes = vu16_pack_high(vf32_narrow_to_bf16(wide.part[i]),
                                          vf32_narrow_to_bf16(wide.part[i + 1]));
        memcpy(to + 2 * i * ART_LANES, &codes, sizeof codes);
    }
}

/* Added to the bits of a magnitude near `first`, the least that takes `code`, this leaves that code
 * or the one before in the top 4 bits. */
#define FP4_STEP(code, first) (((code##U) << 28) - (first))

/* The FP4 code in the top 4 bits, and 0 for NaN. The device rounds to bfloat16 first, which moves
 * each step half a bfloat16 from its midpoint, away from the even code. */
ART_INLINE vu32 fp4_code(vf32 value)
{
    static const uint32_t steps[8] = {
        FP4_STEP(5, 0x40208001U), /* 2.5 */
        FP4_STEP(6, 0x405F8000U), /* 3.5 */
        FP4_STEP(7, 0x40A08001U), /* 5 */
        FP4_STEP(1, 0x3E808001U), /* 0.25 */
        FP4_STEP(1, 0x3E808001U), /* the same */
        FP4_STEP(2, 0x3F3F8000U), /* 0.75 */
        FP4_STEP(3, 0x3FA08001U), /* 1.25 */
        FP4_STEP(4, 0x3FDF8000U), /* 1.75 */
    };
    const vf32 magnitude = vf32_min(vf32_max(vf32_abs(value), vf32_splat(0.25F)), vf32_splat(5.5F));
    /* Moved up a little, the magnitudes cover eight half-binades, none with two steps. */
    const vu32 half_binade = (vu32)(magnitude + 0.15F) >> 22;
    const vu32 sign = (vu32)vf32_min(value, vf32_splat(1.0F)) & 0x80000000U;
    return sign | ((vu32)magnitude + vu32_look_up(steps, half_binade));
}

ART_INLINE void narrow_to_fp4(uint8_t *to, strip wide)
{
    vi32 bytes[STRIP_VECTORS / 2];
    EACH_PAIR (i) {
        const vu32 pairs = (vu32)vu16_pack_high(fp4_code(wide.part[i]), fp4_code(wide.part[i + 1]));
        bytes[i / 2] = (vi32)((pairs & 0xF0000000U) | (pairs << 12 & 0x0FFFFFFFU)) >> 24;
    }
    vu8x16_store(to, vu8x16_pack(bytes));
}

/* E4M3 has two NaNs, and a result has only one. */
ART_INLINE void copy_e4m3_strip(uint8_t *to, const uint8_t *from)
{
    ART_UNROLLED
    for (int at = 0; at < ART_STRIP; at += ART_PACKED_BYTES) {
        vi8_packed codes;
        memcpy(&codes, from + at, sizeof codes);
        codes ^= (codes == -1) & -128;
        memcpy(to + at, &codes, sizeof codes);
    }
}

/* `table` has the results of the codes without a sign. A sign goes on to any result but NaN. */
ART_INLINE void look_up_fp8_strip(uint8_t *to, const uint8_t *from, const uint8_t *table)
{
    ART_UNROLLED
    for (int at = 0; at < ART_STRIP; at += ART_PACKED_BYTES) {
        vi8_packed codes;
        memcpy(&codes, from + at, sizeof codes);
        vi8_packed results = vi8_look_up(table, codes & 0x7F);
        results ^= codes & (results != 0x7F) & -128;
        memcpy(to + at, &results, sizeof results);
    }
}

/* `table` has the result of each code in the lower half of a byte. */
ART_INLINE void look_up_fp4_strip(uint8_t *to, const uint8_t *from, const uint8_t *table)
{
    const vu8x16 pairs = vu8x16_load(from), results = vu8x16_load(table) & 0x0F;
    vu8x16_store(to,
                 vu8x16_look_up(results, pairs & 0x0F) | vu8x16_look_up(results << 4, pairs >> 4));
}

ART_INLINE void store_strip(art_format format, uint8_t *to, strip wide)
{
    switch (format) {
    case ART_F16:
        EACH_VECTOR (i) vf32_store_f16(to + 2 * i * ART_LANES, wide.part[i]);
        break;
    case ART_BF16: narrow_to_bf16(to, wide); break;
    case ART_E4M3:
    case ART_E5M2:
    case ART_I8: narrow_to_bytes(format, to, wide); break;
    case ART_FP4: narrow_to_fp4(to, wide); break;
    default:
        EACH_VECTOR (i) vf32_store(to + 4 * i * ART_LANES, wide.part[i]);
        break;
    }
}

#endif
