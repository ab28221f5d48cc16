/* Element-wise kernels on vectors. Each is one step, run over a row by the same loop. */
#include "kernels/elementwise.h"
#include "kernels/elementwise_table.h"
#include "kernels/formats_simd.h"

typedef uint8_t lanes_u8 __attribute__((vector_size(ART_VECTOR_BYTES)));
typedef int8_t lanes_i8 __attribute__((vector_size(ART_VECTOR_BYTES)));
typedef uint16_t lanes_u16 __attribute__((vector_size(ART_VECTOR_BYTES)));
typedef int16_t lanes_i16 __attribute__((vector_size(ART_VECTOR_BYTES)));
typedef uint64_t lanes_u64 __attribute__((vector_size(ART_VECTOR_BYTES)));

/* Vectors of any type travel as vf32. */
typedef vf32 step_fn(vf32 a, vf32 b, vf32 alpha);

ART_INLINE void run_steps(art_elementwise_row row, step_fn *step)
{
    const vf32 alpha = vf32_load(row.alpha);
    const size_t whole = row.bytes - row.bytes % ART_VECTOR_BYTES;
    if (row.bypass_cache && (uintptr_t)row.out % ART_VECTOR_BYTES == 0) {
        for (size_t at = 0; at < whole; at += ART_VECTOR_BYTES) {
            vf32_stream(row.out + at, step(vf32_load(row.a + at), vf32_load(row.b + at), alpha));
        }
    } else {
#pragma GCC unroll 2
        for (size_t at = 0; at < whole; at += ART_VECTOR_BYTES) {
            vf32_store(row.out + at, step(vf32_load(row.a + at), vf32_load(row.b + at), alpha));
        }
    }
    if (whole == row.bytes) return;
    vf32 a = {0}, b = {0};
    memcpy(&a, row.a + whole, row.bytes - whole);
    memcpy(&b, row.b + whole, row.bytes - whole);
    const vf32 last = step(a, b, alpha);
    memcpy(row.out + whole, &last, row.bytes - whole);
}

/* Defines a kernel that stores `result`, an expression over a, b and alpha. */
#define KERNEL(name, type, result)                                               \
    ART_INLINE vf32 name##_step(vf32 a_bits, vf32 b_bits, vf32 alpha_bits)       \
    {                                                                            \
        const type a = (type)a_bits, b = (type)b_bits, alpha = (type)alpha_bits; \
        (void)alpha;                                                             \
        return (vf32)(result);                                                   \
    }                                                                            \
    static void name(art_elementwise_row row)                                    \
    {                                                                            \
        run_steps(row, name##_step);                                             \
    }

#define ARITHMETIC(suffix, type, product)                    \
    KERNEL(add_##suffix, type, a + b)                        \
    KERNEL(add_scaled_##suffix, type, a + product(alpha, b)) \
    KERNEL(multiply_##suffix, type, product(a, b))

#define TIMES(x, y) ((x) * (y))

/* Lane by lane, which compilers turn into shuffles at every vector width. */
#define COMPLEX_PRODUCT(name, type, lanes)                                  \
    ART_INLINE type name(type x, type y)                                    \
    {                                                                       \
        type re = {0}, im = {0}, swapped = {0}, sign = {0};                 \
        _Pragma("GCC unroll 16") for (int lane = 0; lane < (lanes); lane++) \
        {                                                                   \
            re[lane] = x[lane & ~1];                                        \
            im[lane] = x[lane | 1];                                         \
            swapped[lane] = y[lane ^ 1];                                    \
            sign[lane] = lane & 1 ? 1 : -1;                                 \
        }                                                                   \
        return re * y + sign * im * swapped;                                \
    }

#define PICK(mask, yes, no) \
    (((lanes_u8)(mask) & (lanes_u8)(yes)) | (~(lanes_u8)(mask) & (lanes_u8)(no)))

#define ORDER(suffix, type, a_is_nan)                            \
    KERNEL(max_##suffix, type, PICK((a > b) | (a_is_nan), a, b)) \
    KERNEL(min_##suffix, type, PICK((a < b) | (a_is_nan), a, b)) \
    KERNEL(equal_##suffix, type, PICK(a == b, (type){0} + 1, (type){0}))

// clang-format off
COMPLEX_PRODUCT(product_c64, vf32, ART_LANES)
COMPLEX_PRODUCT(product_c128, vf64, ART_DOUBLE_LANES)

KERNEL(add_bool, lanes_u8, ((a | b) != 0) & 1)
KERNEL(add_scaled_bool, lanes_u8, ((a != 0) | ((alpha != 0) & (b != 0))) & 1)
KERNEL(multiply_bool, lanes_u8, (a != 0) & (b != 0) & 1)
ARITHMETIC(u8, lanes_u8, TIMES)
ARITHMETIC(u16, lanes_u16, TIMES)
ARITHMETIC(u32, vu32, TIMES)
ARITHMETIC(u64, lanes_u64, TIMES)
ARITHMETIC(f32, vf32, TIMES)
ARITHMETIC(f64, vf64, TIMES)
ARITHMETIC(c64, vf32, product_c64)
ARITHMETIC(c128, vf64, product_c128)
ORDER(i8, lanes_i8, 0)
ORDER(i16, lanes_i16, 0)
ORDER(i32, vi32, 0)
ORDER(u32, vu32, 0)
ORDER(f32, vf32, a != a)
// clang-format on

/* A binary32 step between a widening and a narrowing, so that all operands stream at once. */
ART_INLINE void run_half_steps(art_elementwise_row row, step_fn *step, vf32 (*load)(const void *),
                               void (*store)(void *, vf32))
{
    const vf32 alpha = vf32_load(row.alpha);
    const size_t whole = row.bytes - row.bytes % sizeof(vu16_half);
    for (size_t at = 0; at < whole; at += sizeof(vu16_half)) {
        store(row.out + at, step(load(row.a + at), load(row.b + at), alpha));
    }
    if (whole == row.bytes) return;
    vu16_half a = {0}, b = {0};
    memcpy(&a, row.a + whole, row.bytes - whole);
    memcpy(&b, row.b + whole, row.bytes - whole);
    store(&a, step(load(&a), load(&b), alpha));
    memcpy(row.out + whole, &a, row.bytes - whole);
}

#define HALF_KERNEL(name, half)                                                    \
    static void name##_##half(art_elementwise_row row)                             \
    {                                                                              \
        run_half_steps(row, name##_f32_step, vf32_load_##half, vf32_store_##half); \
    }

HALF_KERNEL(add, f16)
HALF_KERNEL(add, bf16)
HALF_KERNEL(add_scaled, f16)
HALF_KERNEL(add_scaled, bf16)
HALF_KERNEL(multiply, f16)
HALF_KERNEL(multiply, bf16)

/* The plain kernel of the same name finishes the tail. */
#define CONVERSION(name, store, to_size, load, from_size)                                   \
    static void name(char *restrict to, const char *restrict from, size_t count)            \
    {                                                                                       \
        size_t i = 0;                                                                       \
        for (; i + ART_LANES <= count; i += ART_LANES) {                                    \
            store(to + i * (to_size), load(from + i * (from_size)));                        \
        }                                                                                   \
        art_elementwise_scalar.name(to + i * (to_size), from + i * (from_size), count - i); \
    }

CONVERSION(widen_f16, vf32_store, 4, vf32_load_f16, 2)
CONVERSION(widen_bf16, vf32_store, 4, vf32_load_bf16, 2)
CONVERSION(narrow_f16, vf32_store_f16, 2, vf32_load, 4)
CONVERSION(narrow_bf16, vf32_store_bf16, 2, vf32_load, 4)

static void fence(void)
{
    art_stream_fence();
}

#define HALVES(name) [ART_NUMBER_F16] = name##_f16, [ART_NUMBER_BF16] = name##_bf16

const art_elementwise_kernels ART_VARIANT(art_elementwise) = {ART_ELEMENTWISE_TABLE(HALVES),
                                                              .fence = fence};
