/* Conversions of one value between binary32 and the 16-bit formats: IEEE, to nearest even. */
#ifndef ART_KERNELS_FORMATS_H
#define ART_KERNELS_FORMATS_H

#include <stdint.h>
#include <string.h>

static inline uint32_t art_float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float art_float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float art_widen_f16(uint16_t code)
{
    const uint32_t sign = (uint32_t)(code & 0x8000U) << 16;
    const uint32_t magnitude = code & 0x7FFFU;
    if (magnitude >= 0x7C00U) return art_float_from_bits(sign | 0x7F800000U | magnitude << 13);
    if (magnitude >= 0x0400U) return art_float_from_bits(sign | ((magnitude << 13) + (112U << 23)));
    return art_float_from_bits(sign | art_float_bits((float)magnitude * 0x1p-24F));
}

static inline uint16_t art_narrow_f16(float value)
{
    const uint32_t sign = art_float_bits(value) >> 16 & 0x8000U;
    const uint32_t magnitude = art_float_bits(value) & 0x7FFFFFFFU;
    if (magnitude > 0x7F800000U) return (uint16_t)(sign | 0x7E00U);
    if (magnitude >= 0x477FF000U) return (uint16_t)(sign | 0x7C00U);
    if (magnitude < 113U << 23) {
        /* Beside 0.5 a float's last bit weighs 2^-24, so the addition does the rounding. */
        return (uint16_t)(sign | (art_float_bits(art_float_from_bits(magnitude) + 0.5F) & 0x7FFU));
    }
    return (uint16_t)(sign | (magnitude - (112U << 23) + 0xFFFU + (magnitude >> 13 & 1U)) >> 13);
}

static inline float art_widen_bf16(uint16_t code)
{
    return art_float_from_bits((uint32_t)code << 16);
}

static inline uint16_t art_narrow_bf16(float value)
{
    const uint32_t bits = art_float_bits(value);
    if ((bits & 0x7FFFFFFFU) > 0x7F800000U) return (uint16_t)(bits >> 16 | 0x0040U);
    return (uint16_t)((bits + 0x7FFFU + (bits >> 16 & 1U)) >> 16);
}

#endif
