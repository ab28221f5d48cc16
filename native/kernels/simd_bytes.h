/* The part of simd.h that widens, packs and interleaves bytes. */
#ifndef ART_KERNELS_SIMD_BYTES_H
#define ART_KERNELS_SIMD_BYTES_H

#include "kernels/simd.h"

typedef uint16_t vu16 __attribute__((vector_size(ART_VECTOR_BYTES)));
typedef int16_t vi16 __attribute__((vector_size(ART_VECTOR_BYTES)));
typedef uint8_t vu8 __attribute__((vector_size(ART_VECTOR_BYTES)));
typedef uint8_t vu8x16 __attribute__((vector_size(16)));

#define ART_PACKED_BYTES (ART_VECTOR_BYTES > 16 ? 32 : 16)
#define ART_PACKED_VECTORS (ART_PACKED_BYTES / ART_LANES)

typedef int8_t vi8_packed __attribute__((vector_size(ART_PACKED_BYTES)));

/* What the integer intrinsics of x86 take. */
typedef long long vx86 __attribute__((vector_size(ART_VECTOR_BYTES)));

#define ART_UNROLLED _Pragma("GCC unroll 16")

ART_INLINE vu8x16 vu8x16_load(const void *from)
{
    vu8x16 value;
    memcpy(&value, from, sizeof value);
    return value;
}

ART_INLINE void vu8x16_store(void *to, vu8x16 value)
{
    memcpy(to, &value, sizeof value);
}

/* Loads 2 * ART_LANES bytes and extends their signs. */
ART_INLINE vu16 vu16_load_i8(const void *from)
{
#if defined(ART_X86) && ART_VECTOR_BYTES == 64
    return (vu16)_mm512_cvtepi8_epi16(_mm256_loadu_si256(from));
#elif defined(ART_X86) && ART_VECTOR_BYTES == 32
    return (vu16)_mm256_cvtepi8_epi16(_mm_loadu_si128(from));
#elif defined(ART_X86)
    return (vu16)_mm_srai_epi16(_mm_unpacklo_epi8(_mm_setzero_si128(), _mm_loadl_epi64(from)), 8);
#else
    int8_t narrow __attribute__((vector_size(2 * ART_LANES)));
    memcpy(&narrow, from, sizeof narrow);
    return __builtin_convertvector(narrow, vu16);
#endif
}

/* Loads ART_LANES bytes and extends their signs. */
ART_INLINE vi32 vi32_load_i8(const void *from)
{
#if defined(ART_X86) && ART_VECTOR_BYTES == 64
    return (vi32)_mm512_cvtepi8_epi32(_mm_loadu_si128(from));
#elif defined(ART_X86) && ART_VECTOR_BYTES == 32
    return (vi32)_mm256_cvtepi8_epi32(_mm_loadl_epi64(from));
#else
    vu32 spread = {0};
    memcpy(&spread, from, ART_LANES);
#ifdef ART_X86
    const __m128i doubled = _mm_unpacklo_epi8((__m128i)spread, (__m128i)spread);
    return (vi32)_mm_unpacklo_epi16(doubled, doubled) >> 24;
#elif defined(__aarch64__)
    return vmovl_s16(vget_low_s16(vmovl_s8(vget_low_s8((int8x16_t)spread))));
#else
    const vu8 bytes = (vu8)spread;
    for (int lane = 0; lane < ART_LANES; lane++) spread[lane] = (uint32_t)bytes[lane] << 24;
    return (vi32)spread >> 24;
#endif
#endif
}

/* table[index % 8] in each lane. */
ART_INLINE vu32 vu32_look_up(const uint32_t table[8], vu32 index)
{
#if defined(ART_X86) && ART_VECTOR_BYTES == 64
    const __m512i twice = _mm512_broadcast_i32x8(_mm256_loadu_si256((const void *)table));
    return (vu32)_mm512_permutexvar_epi32((vx86)index, twice);
#elif defined(ART_X86) && ART_VECTOR_BYTES == 32
    return (vu32)_mm256_permutevar8x32_epi32(_mm256_loadu_si256((const void *)table), (vx86)index);
#elif defined(__aarch64__)
    const uint8x16x2_t bytes = {{vu8x16_load(table), vu8x16_load(table + 4)}};
    return (vu32)vqtbl2q_u8(bytes, (vu8)(index % 8 * 0x04040404U + 0x03020100U));
#else
    vu32 found = index % 8;
    for (int lane = 0; lane < ART_LANES; lane++) found[lane] = table[found[lane]];
    return found;
#endif
}

/* Replaces indices by their entries. Bytes in memory are much quicker to reach than lanes. */
ART_INLINE void art_look_up_bytes(const uint8_t *table, void *indices, size_t count)
{
    uint8_t *bytes = indices;
    __asm__("" : "+r"(bytes));
    ART_UNROLLED
    for (size_t i = 0; i < count; i++) bytes[i] = table[bytes[i]];
}

/* table[index] in each byte, for indices below 16. */
ART_INLINE vu8x16 vu8x16_look_up(vu8x16 table, vu8x16 index)
{
#if defined(ART_X86) && ART_VECTOR_BYTES > 16
    return (vu8x16)_mm_shuffle_epi8((__m128i)table, (__m128i)index);
#elif defined(__aarch64__)
    return vqtbl1q_u8(table, index);
#else
    art_look_up_bytes((const uint8_t *)&table, &index, sizeof index);
    return index;
#endif
}

/* table[index] in each byte, for indices that are not negative. In a loop, the compiler keeps a
 * table in registers if nothing can write to it. */
ART_INLINE vi8_packed vi8_look_up(const uint8_t table[128], vi8_packed index)
{
    vi8_packed found = {0};
#if defined(ART_X86) && ART_VECTOR_BYTES > 16
    /* A shuffle looks into one row of 16, and gives 0 for a negative index. So a row counts for all
     * later rows too, and has to undo the one before it. */
    ART_UNROLLED
    for (size_t at = 0; at < 128; at += 16, index -= 16) {
        vu8x16 row = vu8x16_load(table + at);
        if (at) row ^= vu8x16_load(table + at - 16);
        const __m256i twice = _mm256_broadcastsi128_si256((__m128i)row);
        found ^= (vi8_packed)_mm256_shuffle_epi8(twice, (__m256i)index);
    }
#elif defined(__aarch64__)
    found = (vi8_packed)(vqtbl4q_u8(vld1q_u8_x4(table), (vu8x16)index) |
                         vqtbl4q_u8(vld1q_u8_x4(table + 64), (vu8x16)index - 64));
#else
    found = index;
    art_look_up_bytes(table, &found, sizeof found);
#endif
    return found;
}

/* The upper 16 bits of each lane of two vectors, in order. */
ART_INLINE vu16 vu16_pack_high(vu32 first, vu32 second)
{
#if defined(ART_X86) && ART_VECTOR_BYTES == 64
    const vu16 odd = {1,  3,  5,  7,  9,  11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31,
                      33, 35, 37, 39, 41, 43, 45, 47, 49, 51, 53, 55, 57, 59, 61, 63};
    return (vu16)_mm512_permutex2var_epi16((vx86)first, (vx86)odd, (vx86)second);
#elif defined(ART_X86)
    const vx86 packed = ART_X86(packs_epi32)((vx86)((vi32)first >> 16), (vx86)((vi32)second >> 16));
#if ART_VECTOR_BYTES == 32
    return (vu16)_mm256_permute4x64_epi64(packed, 0xD8);
#else
    return (vu16)packed;
#endif
#elif defined(__aarch64__)
    return vuzp2q_u16((uint16x8_t)first, (uint16x8_t)second);
#else
    vu16 packed = {0};
    for (int lane = 0; lane < ART_LANES; lane++) {
        packed[lane] = (uint16_t)(first[lane] >> 16);
        packed[ART_LANES + lane] = (uint16_t)(second[lane] >> 16);
    }
    return packed;
#endif
}

/* Narrows ART_PACKED_VECTORS vectors to bytes, clamped to [-128, 127]. */
ART_INLINE vi8_packed vi8_pack(const vi32 *values)
{
#if defined(ART_X86) && ART_VECTOR_BYTES == 64
    return (vi8_packed)_mm256_set_m128i(_mm512_cvtsepi32_epi8((__m512i)values[1]),
                                        _mm512_cvtsepi32_epi8((__m512i)values[0]));
#elif defined(ART_X86)
    const vi32 bytes =
        (vi32)ART_X86(packs_epi16)(ART_X86(packs_epi32)((vx86)values[0], (vx86)values[1]),
                                   ART_X86(packs_epi32)((vx86)values[2], (vx86)values[3]));
#if ART_VECTOR_BYTES == 32
    return (vi8_packed)_mm256_permutevar8x32_epi32((vx86)bytes,
                                                   (vx86)(vi32){0, 4, 1, 5, 2, 6, 3, 7});
#else
    return (vi8_packed)bytes;
#endif
#elif defined(__aarch64__)
    const int16x8_t low = vqmovn_high_s32(vqmovn_s32(values[0]), values[1]);
    const int16x8_t high = vqmovn_high_s32(vqmovn_s32(values[2]), values[3]);
    return vqmovn_high_s16(vqmovn_s16(low), high);
#else
    vi8_packed bytes = {0};
    for (int i = 0; i < ART_PACKED_BYTES; i++) {
        const int32_t value = values[i / ART_LANES][i % ART_LANES];
        bytes[i] = (int8_t)(value < -128 ? -128 : value > 127 ? 127 : value);
    }
    return bytes;
#endif
}

/* Narrows 16 lanes, whose values are within [-128, 127], to bytes. */
ART_INLINE vu8x16 vu8x16_pack(const vi32 *values)
{
#if defined(ART_X86) && ART_VECTOR_BYTES == 64
    return (vu8x16)_mm512_cvtepi32_epi8((vx86)values[0]);
#else
    enum { COUNT = 16 / ART_LANES };
    vi32 repeated[ART_PACKED_VECTORS];
    for (int i = 0; i < ART_PACKED_VECTORS; i++) repeated[i] = values[i % COUNT];
    const vi8_packed bytes = vi8_pack(repeated);
    return vu8x16_load(&bytes);
#endif
}

/* Loads each 16 bytes of a vector from `stride` bytes after the last. */
ART_INLINE vu8 vu8_load_strided(const uint8_t *from, size_t stride)
{
#if defined(ART_X86) && ART_VECTOR_BYTES == 64
    const __m256i low = _mm256_loadu2_m128i((const void *)(from + stride), (const void *)from);
    const __m256i high =
        _mm256_loadu2_m128i((const void *)(from + 3 * stride), (const void *)(from + 2 * stride));
    return (vu8)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
#elif defined(ART_X86) && ART_VECTOR_BYTES == 32
    return (vu8)_mm256_loadu2_m128i((const void *)(from + stride), (const void *)from);
#else
    vu8 value;
    for (size_t i = 0; i < sizeof value / 16; i++)
        memcpy((uint8_t *)&value + 16 * i, from + i * stride, 16);
    return value;
#endif
}

/* Alternates the elements of `a` and `b`, which have 1, 2, 4 or 8 bytes. */
ART_INLINE void vu8x16_zip(vu8x16 zipped[2], vu8x16 a, vu8x16 b, size_t size)
{
#if defined(__x86_64__) || defined(__aarch64__)
#ifdef __x86_64__
#define ART_ZIP(bits, lanes)                                            \
    zipped[0] = (vu8x16)_mm_unpacklo_epi##bits((__m128i)a, (__m128i)b); \
    zipped[1] = (vu8x16)_mm_unpackhi_epi##bits((__m128i)a, (__m128i)b)
#else
#define ART_ZIP(bits, lanes)                                                                      \
    zipped[0] = (vu8x16)vzip1q_u##bits((uint##bits##x##lanes##_t)a, (uint##bits##x##lanes##_t)b); \
    zipped[1] = (vu8x16)vzip2q_u##bits((uint##bits##x##lanes##_t)a, (uint##bits##x##lanes##_t)b)
#endif
    switch (size) {
    case 1: ART_ZIP(8, 16); break;
    case 2: ART_ZIP(16, 8); break;
    case 4: ART_ZIP(32, 4); break;
    default: ART_ZIP(64, 2); break;
    }
#undef ART_ZIP
#else
    for (size_t i = 0; i < 32; i++)
        zipped[i / 16][i % 16] = (i / size % 2 ? b : a)[i / size / 2 * size + i % size];
#endif
}

/* vu8x16_zip on each 16 bytes of whole vectors, for elements of 1, 2 or 4 bytes. */
ART_INLINE void vu8_zip(vu8 zipped[2], vu8 a, vu8 b, size_t size)
{
#ifdef ART_X86
#define ART_ZIP(bits)                                               \
    zipped[0] = (vu8)ART_X86(unpacklo_epi##bits)((vx86)a, (vx86)b); \
    zipped[1] = (vu8)ART_X86(unpackhi_epi##bits)((vx86)a, (vx86)b)
    switch (size) {
    case 1: ART_ZIP(8); break;
    case 2: ART_ZIP(16); break;
    default: ART_ZIP(32); break;
    }
#undef ART_ZIP
#else
    for (size_t at = 0; at < sizeof a; at += 16) {
        vu8x16 parts[2];
        memcpy(&parts[0], (uint8_t *)&a + at, 16);
        memcpy(&parts[1], (uint8_t *)&b + at, 16);
        vu8x16_zip(parts, parts[0], parts[1], size);
        memcpy((uint8_t *)&zipped[0] + at, &parts[0], 16);
        memcpy((uint8_t *)&zipped[1] + at, &parts[1], 16);
    }
#endif
}

#endif
