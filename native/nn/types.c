#include "nn/types.h"

#define TYPE(name, category) {#name, name, category}

static const struct {
    const char *name;
    aclDataType acl;
    art_category category;
} types[ART_NUMBER_COUNT] = {
    [ART_NUMBER_BOOL] = TYPE(ACL_BOOL, ART_BOOLEAN),
    [ART_NUMBER_U8] = TYPE(ACL_UINT8, ART_INTEGRAL),
    [ART_NUMBER_I8] = TYPE(ACL_INT8, ART_INTEGRAL),
    [ART_NUMBER_U16] = TYPE(ACL_UINT16, ART_INTEGRAL),
    [ART_NUMBER_I16] = TYPE(ACL_INT16, ART_INTEGRAL),
    [ART_NUMBER_U32] = TYPE(ACL_UINT32, ART_INTEGRAL),
    [ART_NUMBER_I32] = TYPE(ACL_INT32, ART_INTEGRAL),
    [ART_NUMBER_U64] = TYPE(ACL_UINT64, ART_INTEGRAL),
    [ART_NUMBER_I64] = TYPE(ACL_INT64, ART_INTEGRAL),
    [ART_NUMBER_F16] = TYPE(ACL_FLOAT16, ART_FLOATING),
    [ART_NUMBER_BF16] = TYPE(ACL_BF16, ART_FLOATING),
    [ART_NUMBER_F32] = TYPE(ACL_FLOAT, ART_FLOATING),
    [ART_NUMBER_F64] = TYPE(ACL_DOUBLE, ART_FLOATING),
    [ART_NUMBER_C64] = TYPE(ACL_COMPLEX64, ART_COMPLEX),
    [ART_NUMBER_C128] = TYPE(ACL_COMPLEX128, ART_COMPLEX),
};

bool art_number_from_acl(aclDataType type, art_number *number)
{
    for (art_number each = 0; each < ART_NUMBER_COUNT; each++) {
        if (types[each].acl != type) continue;
        *number = each;
        return true;
    }
    return false;
}

const char *art_number_name(art_number type)
{
    return types[type].name;
}

art_category art_number_category(art_number type)
{
    return types[type].category;
}

art_number art_promote(art_number a, art_number b)
{
    const art_number low = a < b ? a : b, high = a < b ? b : a;
    if (low == ART_NUMBER_U8 && high == ART_NUMBER_I8) return ART_NUMBER_I16;
    if (low == ART_NUMBER_F16 && high == ART_NUMBER_BF16) return ART_NUMBER_F32;
    if (low == ART_NUMBER_F64 && high == ART_NUMBER_C64) return ART_NUMBER_C128;
    return high;
}

art_number art_promote_with_scalar(art_number tensor, art_number scalar)
{
    return types[scalar].category > types[tensor].category ? art_promote(tensor, scalar) : tensor;
}

bool art_can_cast(art_number from, art_number to)
{
    return types[from].category <= types[to].category;
}
