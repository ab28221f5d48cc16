/* Element-wise kernels in plain C11. */
#include "kernels/elementwise.h"
#include "kernels/elementwise_table.h"
#include "kernels/formats.h"

typedef struct complex64 {
    float re, im;
} complex64;

typedef struct complex128 {
    double re, im;
} complex128;

/* Defines a kernel that stores `result`, an expression over a, b and alpha. */
#define KERNEL(name, type, result)                                \
    static void name(art_elementwise_row row)                     \
    {                                                             \
        type a, b, alpha;                                         \
        memcpy(&alpha, row.alpha, sizeof alpha);                  \
        for (size_t at = 0; at < row.bytes; at += sizeof(type)) { \
            memcpy(&a, row.a + at, sizeof a);                     \
            memcpy(&b, row.b + at, sizeof b);                     \
            const type value = result;                            \
            memcpy(row.out + at, &value, sizeof value);           \
        }                                                         \
    }

/* `wide` keeps narrow unsigned operands from being promoted to int, whose product can overflow. */
#define ARITHMETIC(suffix, type, wide)                             \
    KERNEL(add_##suffix, type, (type)(a + b))                      \
    KERNEL(add_scaled_##suffix, type, (type)(a + (wide)alpha * b)) \
    KERNEL(multiply_##suffix, type, (type)((wide)a * b))

#define ORDER(suffix, type, a_is_nan)                         \
    KERNEL(max_##suffix, type, (a > b || (a_is_nan)) ? a : b) \
    KERNEL(min_##suffix, type, (a < b || (a_is_nan)) ? a : b) \
    KERNEL(equal_##suffix, type, (type)(a == b))

#define SUM(type, x, y) ((type){(x).re + (y).re, (x).im + (y).im})
#define PRODUCT(type, x, y) \
    ((type){(x).re * (y).re - (x).im * (y).im, (x).re * (y).im + (x).im * (y).re})

#define COMPLEX(suffix, type)                                                \
    KERNEL(add_##suffix, type, SUM(type, a, b))                              \
    KERNEL(add_scaled_##suffix, type, SUM(type, a, PRODUCT(type, alpha, b))) \
    KERNEL(multiply_##suffix, type, PRODUCT(type, a, b))

// clang-format off
KERNEL(add_bool, uint8_t, a || b)
KERNEL(add_scaled_bool, uint8_t, a || (alpha && b))
KERNEL(multiply_bool, uint8_t, a && b)
ARITHMETIC(u8, uint8_t, uint32_t)
ARITHMETIC(u16, uint16_t, uint32_t)
ARITHMETIC(u32, uint32_t, uint32_t)
ARITHMETIC(u64, uint64_t, uint64_t)
ARITHMETIC(f32, float, float)
ARITHMETIC(f64, double, double)
COMPLEX(c64, complex64)
COMPLEX(c128, complex128)
ORDER(i8, int8_t, false)
ORDER(i16, int16_t, false)
ORDER(i32, int32_t, false)
ORDER(u32, uint32_t, false)
ORDER(f32, float, a != a)
// clang-format on

#define CONVERSION(name, to_type, from_type, convert)                            \
    static void name(char *restrict to, const char *restrict from, size_t count) \
    {                                                                            \
        for (size_t i = 0; i < count; i++) {                                     \
            from_type value;                                                     \
            memcpy(&value, from + i * sizeof value, sizeof value);               \
            const to_type converted = convert(value);                            \
            memcpy(to + i * sizeof converted, &converted, sizeof converted);     \
        }                                                                        \
    }

CONVERSION(widen_f16, float, uint16_t, art_widen_f16)
CONVERSION(widen_bf16, float, uint16_t, art_widen_bf16)
CONVERSION(narrow_f16, uint16_t, float, art_narrow_f16)
CONVERSION(narrow_bf16, uint16_t, float, art_narrow_bf16)

#define NO_MORE(name)

const art_elementwise_kernels art_elementwise_scalar = {ART_ELEMENTWISE_TABLE(NO_MORE),
                                                        .fence = NULL};
