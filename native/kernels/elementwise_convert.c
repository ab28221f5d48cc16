/* Conversions between element types. The loops are simple enough for compilers to vectorise. */
#include <string.h>

#include "kernels/elementwise.h"

/* Stores `parts` numbers for each `value` read; the second is a zero imaginary part. */
#define STORE_EACH(to_type, parts, from_type, expression)                       \
    for (size_t i = 0; i < count; i++) {                                        \
        from_type value;                                                        \
        memcpy(&value, from + i * sizeof value, sizeof value);                  \
        const to_type re = (to_type)(expression), im = 0;                       \
        memcpy(to + i * (parts) * sizeof re, &re, sizeof re);                   \
        if ((parts) == 2) memcpy(to + (2 * i + 1) * sizeof im, &im, sizeof im); \
    }                                                                           \
    break

#define TO_INEXACT(from_type, expression)                              \
    case ART_NUMBER_F32: STORE_EACH(float, 1, from_type, expression);  \
    case ART_NUMBER_F64: STORE_EACH(double, 1, from_type, expression); \
    case ART_NUMBER_C64: STORE_EACH(float, 2, from_type, expression);  \
    case ART_NUMBER_C128: STORE_EACH(double, 2, from_type, expression)

#define TO_ANY(from_type, expression)                                    \
    case ART_NUMBER_BOOL: STORE_EACH(uint8_t, 1, from_type, value != 0); \
    case ART_NUMBER_U8:                                                  \
    case ART_NUMBER_I8: STORE_EACH(uint8_t, 1, from_type, expression);   \
    case ART_NUMBER_U16:                                                 \
    case ART_NUMBER_I16: STORE_EACH(uint16_t, 1, from_type, expression); \
    case ART_NUMBER_U32:                                                 \
    case ART_NUMBER_I32: STORE_EACH(uint32_t, 1, from_type, expression); \
    case ART_NUMBER_U64:                                                 \
    case ART_NUMBER_I64:                                                 \
        STORE_EACH(uint64_t, 1, from_type, expression);                  \
        TO_INEXACT(from_type, expression)

#define SOURCE(name, cases)                                                                       \
    static void name(char *restrict to, art_number type, const char *restrict from, size_t count) \
    {                                                                                             \
        switch (type) {                                                                           \
            cases;                                                                                \
        default: break;                                                                           \
        }                                                                                         \
    }

// NOLINTBEGIN(bugprone-signed-char-misuse, bugprone-branch-clone)
SOURCE(from_bool, TO_ANY(uint8_t, value != 0))
SOURCE(from_u8, TO_ANY(uint8_t, value))
SOURCE(from_i8, TO_ANY(int8_t, value))
SOURCE(from_u16, TO_ANY(uint16_t, value))
SOURCE(from_i16, TO_ANY(int16_t, value))
SOURCE(from_u32, TO_ANY(uint32_t, value))
SOURCE(from_i32, TO_ANY(int32_t, value))
SOURCE(from_u64, TO_ANY(uint64_t, value))
SOURCE(from_i64, TO_ANY(int64_t, value))
SOURCE(from_f32, TO_INEXACT(float, value))
SOURCE(from_f64, TO_INEXACT(double, value))
// NOLINTEND(bugprone-signed-char-misuse, bugprone-branch-clone)

static void convert_through_f32(const art_elementwise_kernels *kernels, char *to,
                                art_number to_type, const char *from, art_number from_type,
                                size_t count)
{
    enum { CHUNK = 256 };
    float floats[CHUNK];
    for (size_t done = 0; done < count; done += CHUNK) {
        const size_t chunk = count - done < CHUNK ? count - done : CHUNK;
        art_convert_numbers(kernels, floats, ART_NUMBER_F32,
                            from + done * art_number_size(from_type), from_type, chunk);
        art_convert_numbers(kernels, to + done * art_number_size(to_type), to_type, floats,
                            ART_NUMBER_F32, chunk);
    }
}

void art_convert_numbers(const art_elementwise_kernels *kernels, void *to, art_number to_type,
                         const void *from, art_number from_type, size_t count)
{
    static void (*const sources[ART_NUMBER_COUNT])(char *, art_number, const char *, size_t) = {
        [ART_NUMBER_BOOL] = from_bool, [ART_NUMBER_U8] = from_u8,   [ART_NUMBER_I8] = from_i8,
        [ART_NUMBER_U16] = from_u16,   [ART_NUMBER_I16] = from_i16, [ART_NUMBER_U32] = from_u32,
        [ART_NUMBER_I32] = from_i32,   [ART_NUMBER_U64] = from_u64, [ART_NUMBER_I64] = from_i64,
        [ART_NUMBER_F32] = from_f32,   [ART_NUMBER_F64] = from_f64,
    };
    const bool from_short = art_number_working(from_type) != from_type;
    const bool to_short = art_number_working(to_type) != to_type;
    if (to_type == from_type) {
        memcpy(to, from, count * art_number_size(to_type));
    } else if (from_short && to_type == ART_NUMBER_F32) {
        (from_type == ART_NUMBER_F16 ? kernels->widen_f16 : kernels->widen_bf16)(to, from, count);
    } else if (to_short && from_type == ART_NUMBER_F32) {
        (to_type == ART_NUMBER_F16 ? kernels->narrow_f16 : kernels->narrow_bf16)(to, from, count);
    } else if (from_short || to_short) {
        convert_through_f32(kernels, to, to_type, from, from_type, count);
    } else if (from_type == ART_NUMBER_C64) {
        from_f32(to, ART_NUMBER_F64, from, 2 * count);
    } else if (from_type == ART_NUMBER_C128) {
        from_f64(to, ART_NUMBER_F32, from, 2 * count);
    } else {
        sources[from_type](to, to_type, from, count);
    }
}
