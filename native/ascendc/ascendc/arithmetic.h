/* The element-wise vector calls, each in its count form and its repeat form. */
#ifndef ASCENDRT_ASCENDC_ARITHMETIC_H
#define ASCENDRT_ASCENDC_ARITHMETIC_H

#include "walk.h"

namespace AscendC::ascendrt
{

/* The element types that a call takes. */
template <class T> inline constexpr bool half_or_float = is_any<T, half, float>;
template <class T> inline constexpr bool half_float_or_int16 = is_any<T, half, float, int16_t>;
template <class T> inline constexpr bool half_float_or_int32 = is_any<T, half, float, int32_t>;
template <class T>
inline constexpr bool half_float_int16_or_int32 = is_any<T, half, float, int16_t, int32_t>;
template <class T> inline constexpr bool integers_of_16_bits = is_any<T, int16_t, uint16_t>;
template <class T>
inline constexpr bool integers_of_16_or_32_bits = is_any<T, int16_t, uint16_t, int32_t, uint32_t>;
template <class T> inline constexpr bool types_of_16_or_32_bits = sizeof(T) == 2 || sizeof(T) == 4;

/* Where a formula is evaluated: the conversion back to T rounds once, or wraps. */
template <class T> using Wide = std::conditional_t<is_floating<T>, float, int64_t>;

/* Both pass a NaN on. */
template <class T> T maximum(T a, T b)
{
    return a > b || a != a ? a : b;
}

template <class T> T minimum(T a, T b)
{
    return a < b || a != a ? a : b;
}

/* A shift by the whole width or more leaves zeros, or the sign. */
inline int64_t shift_left(int64_t value, int64_t bits)
{
    return static_cast<uint64_t>(bits) < 32 ? int64_t(uint64_t(value) << bits) : 0;
}

inline int64_t shift_right(int64_t value, int64_t bits)
{
    return value >> (static_cast<uint64_t>(bits) < 32 ? bits : 32);
}

} // namespace AscendC::ascendrt

/* Defines both forms of the call `Name`. They evaluate `formula`, in which `a` and `b` stand for
 * the operands. `parameters` and the trailing arguments are those before the count or the mask. */
#define ASCENDRT_VECTOR_CALL(Name, types, Params, parameters, ...)                       \
    template <class T, bool isSetMask = true> void Name(parameters, int32_t count)       \
    {                                                                                    \
        using namespace ascendrt;                                                        \
        static_assert(types<T>, #Name " takes " #types);                                 \
        map(#Name, Count(#Name, count), __VA_ARGS__);                                    \
    }                                                                                    \
    template <class T, bool isSetMask = true>                                            \
    void Name(parameters, ascendrt::Mask mask, uint8_t repeatTime, const Params &params) \
    {                                                                                    \
        using namespace ascendrt;                                                        \
        static_assert(types<T>, #Name " takes " #types);                                 \
        map(#Name, Repeats(#Name, lanes_of<T>, mask, repeatTime, params), __VA_ARGS__);  \
    }

/* clang-format off */
#define ASCENDRT_ONE_SOURCE const LocalTensor<T> &dst, const LocalTensor<T> &src
#define ASCENDRT_TWO_SOURCES ASCENDRT_ONE_SOURCE, const LocalTensor<T> &src1
#define ASCENDRT_SOURCE_AND_SCALAR ASCENDRT_ONE_SOURCE, const ascendrt::Given<T> &scalar

#define ASCENDRT_UNARY(Name, types, formula)                                        \
    ASCENDRT_VECTOR_CALL(Name, types, UnaryRepeatParams, ASCENDRT_ONE_SOURCE,       \
        [](size_t, T, Wide<T> a) { return Wide<T>(formula); }, dst, src)
#define ASCENDRT_BINARY(Name, types, formula)                                       \
    ASCENDRT_VECTOR_CALL(Name, types, BinaryRepeatParams, ASCENDRT_TWO_SOURCES,     \
        [](size_t, T, Wide<T> a, Wide<T> b) { return Wide<T>(formula); }, dst, src, src1)
#define ASCENDRT_WITH_SCALAR(Name, types, formula)                                    \
    ASCENDRT_VECTOR_CALL(Name, types, UnaryRepeatParams, ASCENDRT_SOURCE_AND_SCALAR,  \
        [b = Wide<T>(scalar)](size_t, T, Wide<T> a) { return Wide<T>(formula); }, dst, src)

namespace AscendC {

ASCENDRT_BINARY(Add,     half_float_int16_or_int32, a + b)
ASCENDRT_BINARY(Sub,     half_float_int16_or_int32, a - b)
ASCENDRT_BINARY(Mul,     half_float_int16_or_int32, a * b)
ASCENDRT_BINARY(Max,     half_float_int16_or_int32, maximum(a, b))
ASCENDRT_BINARY(Min,     half_float_int16_or_int32, minimum(a, b))
ASCENDRT_BINARY(Div,     half_or_float,             a / b)
ASCENDRT_BINARY(AddRelu, half_float_or_int16,       maximum<Wide<T>>(T(a + b), 0))
ASCENDRT_BINARY(And,     integers_of_16_bits,       a & b)
ASCENDRT_BINARY(Or,      integers_of_16_bits,       a | b)

ASCENDRT_WITH_SCALAR(Adds,       half_float_int16_or_int32, a + b)
ASCENDRT_WITH_SCALAR(Muls,       half_float_int16_or_int32, a * b)
ASCENDRT_WITH_SCALAR(Maxs,       half_float_int16_or_int32, maximum(a, b))
ASCENDRT_WITH_SCALAR(Mins,       half_float_int16_or_int32, minimum(a, b))
ASCENDRT_WITH_SCALAR(LeakyRelu,  half_or_float,             a < 0 ? a * b : a)
ASCENDRT_WITH_SCALAR(ShiftLeft,  integers_of_16_or_32_bits, shift_left(a, b))
ASCENDRT_WITH_SCALAR(ShiftRight, integers_of_16_or_32_bits, shift_right(a, b))

ASCENDRT_UNARY(Abs,        half_or_float,       __builtin_fabsf(a))
ASCENDRT_UNARY(Exp,        half_or_float,       __builtin_expf(a))
ASCENDRT_UNARY(Ln,         half_or_float,       __builtin_logf(a))
ASCENDRT_UNARY(Sqrt,       half_or_float,       __builtin_sqrtf(a))
ASCENDRT_UNARY(Rsqrt,      half_or_float,       1 / __builtin_sqrtf(a))
ASCENDRT_UNARY(Reciprocal, half_or_float,       1 / a)
ASCENDRT_UNARY(Relu,       half_float_or_int32, maximum<Wide<T>>(a, 0))
ASCENDRT_UNARY(Not,        integers_of_16_bits, ~a)

} // namespace AscendC
/* clang-format on */

#undef ASCENDRT_VECTOR_CALL
#undef ASCENDRT_ONE_SOURCE
#undef ASCENDRT_TWO_SOURCES
#undef ASCENDRT_SOURCE_AND_SCALAR
#undef ASCENDRT_UNARY
#undef ASCENDRT_BINARY
#undef ASCENDRT_WITH_SCALAR

namespace AscendC::ascendrt
{

template <class Walk, class T, class U>
void axpy(const Walk &walk, const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<U> &src,
          float scalar)
{
    static_assert(half_or_float<T> && half_or_float<U>, "Axpy takes half_or_float");
    map("Axpy", walk, [=](size_t, float y, float x) { return y + scalar * x; }, dst, src);
}

template <class Walk, class T>
void duplicate(const Walk &walk, const AscendC::LocalTensor<T> &dst, T scalar)
{
    static_assert(types_of_16_or_32_bits<T>, "Duplicate takes types_of_16_or_32_bits");
    map("Duplicate", walk, [=](size_t, T) { return scalar; }, dst);
}

template <class Walk, class T>
void create_index(const Walk &walk, const AscendC::LocalTensor<T> &dst, Wide<T> first)
{
    static_assert(half_float_int16_or_int32<T>, "CreateVecIndex takes half_float_int16_or_int32");
    map("CreateVecIndex", walk, [=](size_t i, T) { return T(first + Wide<T>(i)); }, dst);
}

} // namespace AscendC::ascendrt

namespace AscendC
{

template <class T, class U, bool isSetMask = true>
void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const ascendrt::Given<U> &scalar,
          int32_t count)
{
    ascendrt::axpy(ascendrt::Count("Axpy", count), dst, src, scalar);
}

template <class T, class U, bool isSetMask = true>
void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const ascendrt::Given<U> &scalar,
          ascendrt::Mask mask, uint8_t repeatTime, const UnaryRepeatParams &params)
{
    using namespace ascendrt;
    axpy(Repeats("Axpy", lanes_of_wider<T, U>, mask, repeatTime, params), dst, src, scalar);
}

template <class T, bool isSetMask = true>
void Duplicate(const LocalTensor<T> &dst, const ascendrt::Given<T> &scalar, int32_t count)
{
    ascendrt::duplicate(ascendrt::Count("Duplicate", count), dst, scalar);
}

template <class T, bool isSetMask = true>
void Duplicate(const LocalTensor<T> &dst, const ascendrt::Given<T> &scalar, ascendrt::Mask mask,
               uint8_t repeatTime, uint16_t dstBlkStride, uint8_t dstRepStride)
{
    using namespace ascendrt;
    const UnaryRepeatParams params(dstBlkStride, 0, dstRepStride, 0);
    duplicate(Repeats("Duplicate", lanes_of<T>, mask, repeatTime, params), dst, scalar);
}

template <class T>
void CreateVecIndex(const LocalTensor<T> &dst, const ascendrt::Given<T> &first, uint32_t count)
{
    ascendrt::create_index(ascendrt::Count("CreateVecIndex", count), dst, first);
}

template <class T>
void CreateVecIndex(const LocalTensor<T> &dst, const ascendrt::Given<T> &first, ascendrt::Mask mask,
                    uint8_t repeatTime, uint16_t dstBlkStride, uint8_t dstRepStride)
{
    using namespace ascendrt;
    const UnaryRepeatParams params(dstBlkStride, 0, dstRepStride, 0);
    create_index(Repeats("CreateVecIndex", lanes_of<T>, mask, repeatTime, params), dst, first);
}

} // namespace AscendC

#endif
