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

/* -O0 and -fno-inline get their way: with sanitizers, forced inlining takes minutes to compile. */
#ifdef __NO_INLINE__
#define ART_INLINE static inline
#else
#define ART_INLINE static inline __attribute__((always_inline))
#endif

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

/* Stops GCC from loading a value again for each of its uses. */
ART_INLINE vf32 vf32_in_register(vf32 value)
{
#ifdef ART_X86
    __asm__("" : "+v"(value));
#endif
    return value;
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

ART_INLINE vi32 vf32_is_nan(vf32 value)
{
    return value != value; /* NOLINT(misc-redundant-expression) */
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

/* Exchanges the real and imaginary parts of complex numbers. */
ART_INLINE vf32 vf32_swap_pairs(vf32 value)
{
#ifdef ART_X86
    return ART_X86(shuffle_ps)(value, value, 0xB1);
#elif defined(__aarch64__)
    return vrev64q_f32(value);
#else
    vf32 swapped = value;
    for (int lane = 0; lane < ART_LANES; lane++) swapped[lane] = value[lane ^ 1];
    return swapped;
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

/* `mask` comes from a comparison: all ones picks `yes`. */
ART_INLINE vu32 vu32_select(vi32 mask, vu32 yes, vu32 no)
{
#if defined(ART_X86) && ART_VECTOR_BYTES == 32
    return (vu32)_mm256_blendv_ps((vf32)no, (vf32)yes, (vf32)mask);
#else
    return ((vu32)mask & yes) | (~(vu32)mask & no);
#endif
}

/* `yes` where `value` is NaN. AVX-512 needs no vector of ones and zeros for it. */
ART_INLINE vu32 vu32_if_nan(vf32 value, vu32 yes, vu32 no)
{
#if defined(ART_X86) && ART_VECTOR_BYTES == 64
    const __mmask16 nan = _mm512_cmp_ps_mask(value, value, _CMP_UNORD_Q);
    return (vu32)_mm512_mask_mov_epi32((__m512i)no, nan, (__m512i)yes);
#else
    return vu32_select(vf32_is_nan(value), yes, no);
#endif
}

/* Loads ART_LANES 16-bit values and extends them with zeros. */
ART_INLINE vu32 vu32_load_u16(const void *from)
{
#if defined(ART_X86) && ART_VECTOR_BYTES == 64
    return (vu32)_mm512_cvtepu16_epi32(_mm256_loadu_si256(from));
#elif defined(ART_X86) && ART_VECTOR_BYTES == 32
    return (vu32)_mm256_cvtepu16_epi32(_mm_loadu_si128(from));
#elif defined(ART_X86)
    return (vu32)_mm_unpacklo_epi16(_mm_loadl_epi64(from), _mm_setzero_si128());
#else
    vu16_half narrow;
    memcpy(&narrow, from, sizeof narrow);
    return __builtin_convertvector(narrow, vu32);
#endif
}

/* Stores the upper 16 bits of each lane. */
ART_INLINE void vu32_store_high_u16(void *to, vu32 value)
{
#if defined(ART_X86) && ART_VECTOR_BYTES == 32
    const __m256i low = (__m256i)(value >> 16);
    _mm_storeu_si128(
        to, _mm_packus_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1)));
#elif defined(ART_X86) && ART_VECTOR_BYTES == 16
    const __m128i low = (__m128i)((vi32)value >> 16);
    _mm_storel_epi64(to, _mm_packs_epi32(low, low));
#else
    const vu16_half narrow = __builtin_convertvector(value >> 16, vu16_half);
    memcpy(to, &narrow, sizeof narrow);
#endif
}

/* Where the CPU converts binary16 itself. formats_simd.h has the form for every target. */
#if (defined(ART_X86) && ART_VECTOR_BYTES > 16) || defined(__aarch64__)
#define ART_NATIVE_F16 1

ART_INLINE vf32 vf32_load_native_f16(const void *from)
{
#if ART_VECTOR_BYTES == 64
    return _mm512_cvtph_ps(_mm256_loadu_si256(from));
#elif ART_VECTOR_BYTES == 32
    return _mm256_cvtph_ps(_mm_loadu_si128(from));
#else
    return vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(from)));
#endif
}

ART_INLINE void vf32_store_native_f16(void *to, vf32 value)
{
#if ART_VECTOR_BYTES == 64
    _mm256_storeu_si256(to, _mm512_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
#elif ART_VECTOR_BYTES == 32
    _mm_storeu_si128(to, _mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
#else
    vst1_u8(to, vreinterpret_u8_f16(vcvt_f16_f32(value)));
#endif
}
#endif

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
