/* Which kernel serves which operation and type. The plain and the vector kernels have the same
 * names, so that both fill their table from this list. */
#ifndef ART_KERNELS_ELEMENTWISE_TABLE_H
#define ART_KERNELS_ELEMENTWISE_TABLE_H

/* Signed and unsigned integers wrap to the same bits. */
#define ART_FOR_EVERY_TYPE(name)                                                                 \
    [ART_NUMBER_BOOL] = name##_bool, [ART_NUMBER_U8] = name##_u8, [ART_NUMBER_I8] = name##_u8,   \
    [ART_NUMBER_U16] = name##_u16, [ART_NUMBER_I16] = name##_u16, [ART_NUMBER_U32] = name##_u32, \
    [ART_NUMBER_I32] = name##_u32, [ART_NUMBER_U64] = name##_u64, [ART_NUMBER_I64] = name##_u64, \
    [ART_NUMBER_F32] = name##_f32, [ART_NUMBER_F64] = name##_f64, [ART_NUMBER_C64] = name##_c64, \
    [ART_NUMBER_C128] = name##_c128

#define ART_FOR_REDUCIBLE_TYPES(name) \
    {[ART_NUMBER_I8] = name##_i8,     \
     [ART_NUMBER_I16] = name##_i16,   \
     [ART_NUMBER_I32] = name##_i32,   \
     [ART_NUMBER_U32] = name##_u32,   \
     [ART_NUMBER_F32] = name##_f32}

/* `more` lists the types that only this variant has kernels for. */
#define ART_ELEMENTWISE_TABLE(more)                                                              \
    .combine = {[ART_OPERATION_ADD] = {ART_FOR_EVERY_TYPE(add), more(add)},                      \
                [ART_OPERATION_ADD_SCALED] = {ART_FOR_EVERY_TYPE(add_scaled), more(add_scaled)}, \
                [ART_OPERATION_MULTIPLY] = {ART_FOR_EVERY_TYPE(multiply), more(multiply)},       \
                [ART_OPERATION_MAX] = ART_FOR_REDUCIBLE_TYPES(max),                              \
                [ART_OPERATION_MIN] = ART_FOR_REDUCIBLE_TYPES(min),                              \
                [ART_OPERATION_EQUAL] = ART_FOR_REDUCIBLE_TYPES(equal)},                         \
    .widen_f16 = widen_f16, .widen_bf16 = widen_bf16, .narrow_f16 = narrow_f16,                  \
    .narrow_bf16 = narrow_bf16

#endif
