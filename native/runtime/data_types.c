/* Element sizes, and the vendor's binary16, which has no Inf or NaN. These are pure and may be
 * called once per element, so they do not enter the runtime. */
#include <string.h>

#include "acl/acl.h"

size_t aclDataTypeSize(aclDataType dataType)
{
    switch (dataType) {
    case ACL_STRING:
    case ACL_DT_UNDEFINED: return 0;
    case ACL_BOOL:
    case ACL_INT8:
    case ACL_UINT8:
    case ACL_INT4:
    case ACL_UINT1:
    case ACL_HIFLOAT8:
    case ACL_FLOAT8_E5M2:
    case ACL_FLOAT8_E4M3FN:
    case ACL_FLOAT8_E8M0: return 1;
    case ACL_FLOAT16:
    case ACL_BF16:
    case ACL_INT16:
    case ACL_UINT16: return 2;
    case ACL_FLOAT:
    case ACL_INT32:
    case ACL_UINT32:
    case ACL_COMPLEX32: return 4;
    case ACL_COMPLEX128: return 16;
    default: return 8;
    }
}

float aclFloat16ToFloat(aclFloat16 value)
{
    const unsigned exponent = value >> 10 & 31;
    const unsigned fraction = value & 1023U;
    const uint64_t units = exponent ? (uint64_t)(1024 + fraction) << (exponent - 1) : fraction;
    const float magnitude = (float)units * 0x1p-24F; /* exact in every rounding mode */
    return value >> 15 ? -magnitude : magnitude;
}

aclFloat16 aclFloatToFloat16(float value)
{
    enum { LARGEST = 0x7BFF, SMALLEST_NORMAL_EXPONENT = 113 };
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint32_t sign = bits >> 16 & 0x8000;
    const uint32_t exponent = bits >> 23 & 255;
    if (exponent < SMALLEST_NORMAL_EXPONENT - 11) return (aclFloat16)sign;
    const bool normal = exponent >= SMALLEST_NORMAL_EXPONENT;
    const uint32_t wide = (bits & 0x7FFFFF) | (normal ? exponent - SMALLEST_NORMAL_EXPONENT + 1 : 1)
                                                  << 23;
    const uint32_t dropped = normal ? 13 : 13 + SMALLEST_NORMAL_EXPONENT - exponent;
    const uint32_t rounded = (wide + (1U << (dropped - 1)) - 1 + (wide >> dropped & 1)) >> dropped;
    return (aclFloat16)(sign | (rounded < LARGEST ? rounded : LARGEST));
}
