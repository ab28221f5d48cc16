/* Vector types of ART_VECTOR_BYTES, and the only intrinsics in the library.
 * Each helper has a generic form with the same results, for targets without the instruction. */
#ifndef ART_KERNELS_SIMD_H
#define ART_KERNELS_SIMD_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#if ART_VECTOR_BYTES == 64 && defined(__AVX512F__)
#define ART_X86(name) _mm512_##name
#elif ART_VECTOR_BYTES == 32 && defined(__AVX2__)
#define ART_X86(name) _mm256_##name
#elif ART_VECTOR_BYTES == 16 && defined(__SSE2__)
#define ART_X86(name) _mm_##name
#endif

#define ART_INLINE static inline __attribute__((always_inline))

#define ART_LANES (ART_VECTOR_BYTES / 4)        /* of 32 bits */
#define ART_DOUBLE_LANES (ART_VECTOR_BYTES / 8) /* of 64 bits */

typedef float vf32 __attribute__((vector_size(ART_VECTOR_BYTES)));
typedef int32_t vi32 __attribute__((vector_size(ART_VECTOR_BYTES)));
typedef uint32_t vu32 __attribute__((vector_size(ART_VECTOR_BYTES)));
typedef double vf64 __attribute__((vector_size(ART_VECTOR_BYTES)));
typedef int64_t vi64 __attribute__((vector_size(ART_VECTOR_BYTES)));
typedef uint16_t vu16_half __attribute__((vector_size(ART_VECTOR_BYTES / 2))); /* ART_LANES */
typedef float vf32_half __attribute__((vector_size(ART_VECTOR_BYTES / 2)));

ART_INLINE vf32 vf32_load(const void *from)
{
    vf32 value;
    memcpy(&value, from, sizeof value);
    return value;
}

ART_INLINE void vf32_store(void *to, vf32 value)
{
    memcpy(to, &value, sizeof value);
}

/* Subtracting +0 keeps the sign of a zero; adding it would not. */
ART_INLINE vf32 vf32_splat(float value)
{
    return value - (vf32){0};
}

/* `mask` comes from a comparison: all ones picks `yes`. */
ART_INLINE vf32 vf32_select(vi32 mask, vf32 yes, vf32 no)
{
    return (vf32)((mask & (vi32)yes) | (~mask & (vi32)no));
}

ART_INLINE vf32 vf32_abs(vf32 value)
{
    return (vf32)((vu32)value & 0x7FFFFFFFU);
}

/* a > b ? a : b, so a NaN on either side gives b. */
ART_INLINE vf32 vf32_max(vf32 a, vf32 b)
{
#ifdef ART_X86
    return ART_X86(max_ps)(a, b);
#else
    return vf32_select(a > b, a, b);
#endif
}

/* a < b ? a : b, so a NaN on either side gives b. */
ART_INLINE vf32 vf32_min(vf32 a, vf32 b)
{
#ifdef ART_X86
    return ART_X86(min_ps)(a, b);
#else
    return vf32_select(a < b, a, b);
#endif
}

ART_INLINE vf32 vf32_sqrt(vf32 value)
{
#ifdef ART_X86
    return ART_X86(sqrt_ps)(value);
#elif defined(__aarch64__)
    return vsqrtq_f32(value);
#else
    for (int lane = 0; lane < ART_LANES; lane++) value[lane] = sqrtf(value[lane]);
    return value;
#endif
}

ART_INLINE vf64 vf64_sqrt(vf64 value)
{
#ifdef ART_X86
    return ART_X86(sqrt_pd)(value);
#elif defined(__aarch64__)
    return vsqrtq_f64(value);
#else
    for (int lane = 0; lane < ART_DOUBLE_LANES; lane++) value[lane] = sqrt(value[lane]);
    return value;
#endif
}

/* Loads ART_DOUBLE_LANES floats. GCC would split the generic form into halves. */
ART_INLINE vf64 vf64_load_floats(const void *from)
{
    vf32_half narrow;
    memcpy(&narrow, from, sizeof narrow);
#if defined(ART_X86) && ART_VECTOR_BYTES > 16
    return ART_X86(cvtps_pd)(narrow);
#else
    return __builtin_convertvector(narrow, vf64);
#endif
}

ART_INLINE void vf64_store_floats(void *to, vf64 value)
{
    const vf32_half narrow = __builtin_convertvector(value, vf32_half);
    memcpy(to, &narrow, sizeof narrow);
}

/* Whether any lane of a comparison's result is set. */
ART_INLINE int vi32_any(vi32 mask)
{
#if defined(ART_X86) && ART_VECTOR_BYTES == 64
    return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask) != 0;
#elif defined(ART_X86)
    return ART_X86(movemask_ps)((vf32)mask) != 0;
#elif defined(__aarch64__)
    return vmaxvq_u32((vu32)mask) != 0;
#else
    int32_t any = 0;
    for (int lane = 0; lane < ART_LANES; lane++) any |= mask[lane];
    return any != 0;
#endif
}

/* Stores past the cache. `to` is aligned to the vector; call art_stream_fence() after the last. */
ART_INLINE void vf32_stream(void *to, vf32 value)
{
#ifdef ART_X86
    ART_X86(stream_ps)((float *)to, value);
#else
    vf32_store(to, value);
#endif
}

ART_INLINE void art_stream_fence(void)
{
#ifdef ART_X86
    _mm_sfence();
#endif
}

#endif
