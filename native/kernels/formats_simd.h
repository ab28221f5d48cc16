/* The conversions of formats.h, ART_LANES values at a time. Only NaN payloads may differ. */
#ifndef ART_KERNELS_FORMATS_SIMD_H
#define ART_KERNELS_FORMATS_SIMD_H

#include "kernels/simd.h"

ART_INLINE vf32 vf32_load_f16(const void *from)
{
#ifdef ART_NATIVE_F16
    return vf32_load_native_f16(from);
#else
    const vu32 code = vu32_load_u16(from);
    const vi32 magnitude = (vi32)(code & 0x7FFFU);
    const vu32 normal = ((vu32)magnitude << 13) + (112U << 23);
    const vf32 subnormal = __builtin_convertvector(magnitude, vf32) * 0x1p-24F;
    const vu32 finite = vu32_select(magnitude < 0x0400, (vu32)subnormal, normal);
    const vu32 special = (vu32)(magnitude >= 0x7C00) & 0x7F800000U;
    return (vf32)((code & 0x8000U) << 16 | special | finite);
#endif
}

ART_INLINE void vf32_store_f16(void *to, vf32 value)
{
#ifdef ART_NATIVE_F16
    vf32_store_native_f16(to, value);
#else
    /* Beside a power of two 2^13 times as large, a float's last bit is binary16's, so one addition
     * rounds. 65536 becomes the code of infinity, and so does NaN before its own bit is set. */
    const vf32 magnitude = vf32_min(vf32_abs(value), vf32_splat(65536.0F));
    const vu32 exponent = (vu32)vf32_max(magnitude, vf32_splat(0x1p-14F)) & 0x7F800000U;
    const vu32 sum = (vu32)(magnitude + (vf32)(exponent + (13U << 23)));
    const vu32 code = (sum << 16) + ((exponent - (113U << 23)) << 3);
    const vu32 nan = (vu32)((vi32)vf32_abs(value) > 0x7F800000) & 0x02000000U;
    vu32_store_high_u16(to, ((vu32)value & 0x80000000U) | nan | code);
#endif
}

ART_INLINE vf32 vf32_load_bf16(const void *from)
{
    return (vf32)(vu32_load_u16(from) << 16);
}

/* The code is in the upper half of each lane. */
ART_INLINE vu32 vf32_narrow_to_bf16(vf32 value)
{
    const vu32 bits = (vu32)value;
    const vu32 rounded = bits + 0x7FFFU + (bits >> 16 & 1U);
    return vu32_if_nan(value, bits | 0x00400000U, rounded);
}

ART_INLINE void vf32_store_bf16(void *to, vf32 value)
{
    vu32_store_high_u16(to, vf32_narrow_to_bf16(value));
}

#endif
