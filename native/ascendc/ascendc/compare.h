/* Compare and Select. Element i goes with bit i % 8 of byte i / 8. */
#ifndef ASCENDRT_ASCENDC_COMPARE_H
#define ASCENDRT_ASCENDC_COMPARE_H

#include "walk.h"

namespace AscendC
{

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

} // namespace AscendC

namespace AscendC::ascendrt
{

using AscendC::CMPMODE;
using AscendC::SELMODE;

template <class T> bool holds(T a, CMPMODE mode, T b)
{
    switch (mode) {
    case CMPMODE::LT: return a < b;
    case CMPMODE::GT: return a > b;
    case CMPMODE::EQ: return a == b;
    case CMPMODE::LE: return a <= b;
    case CMPMODE::GE: return a >= b;
    default: return a != b;
    }
}

/* The count form compares whole repeats only. */
template <class T> Count whole_repeats(const char *call, uint32_t count)
{
    const size_t skipped = count % lanes_of<T>;
    if (skipped && checking())
        ascendrt_block_warn(
            message("%s of %u elements skips the last %zu", call, count, skipped).text,
            "round the count up to a multiple of 256 bytes");
    return {call, static_cast<int64_t>(count - skipped)};
}

/* `right` is a tensor or a scalar. */
template <class Walk, class U, class T, class Right>
void compare(const char *call, const Walk &walk, const AscendC::LocalTensor<U> &dst,
             const AscendC::LocalTensor<T> &left, const Right &right, CMPMODE mode)
{
    static_assert(is_any<T, half, float, int32_t>, "Compare takes half, float or int32_t");
    static_assert(is_any<U, int8_t, uint8_t>, "Compare writes its bits to int8_t or uint8_t");
    if (is_any<T, int32_t> && mode != CMPMODE::EQ && checking())
        ascendrt_block_warn(message("%s: hardware compares int32_t with EQ only", call).text,
                            "Cast the operands to float first");
    if (walk.is_empty()) return;
    uint8_t *bits = access_local(call, "dst", dst.view(), (walk.end_number() + 7) / 8);
    const Operand<T> first(call, "src0", left, walk, 1);
    const auto decide = [&](auto lane, T second) {
        const unsigned bit = 1U << lane.number % 8;
        uint8_t &byte = bits[lane.number / 8];
        byte = static_cast<uint8_t>(holds(first[lane], mode, second) ? byte | bit : byte & ~bit);
    };
    if constexpr (std::is_same_v<Right, T>) {
        walk.each([&](auto lane) { decide(lane, right); });
    } else {
        const Operand<T> second(call, "src1", right, walk, 2);
        walk.each([&](auto lane) { decide(lane, second[lane]); });
    }
}

/* Atlas A2 and A3, the chips with this size, keep Select's scratch at the top of the buffer. */
inline void require_select_scratch()
{
    constexpr size_t size = 196608, scratch = 8192;
    const uint32_t used =
        block.pipe.bytes > block.allocator_bytes ? block.pipe.bytes : block.allocator_bytes;
    if (block.core.unified_buffer_size == size && used > size - scratch)
        fail(
            message("Select: %u bytes of the Unified Buffer are allocated, need at most %zu, since "
                    "it uses the top %zu itself",
                    used, size - scratch, scratch));
}

/* `right` is a tensor or a scalar. */
template <class Walk, class T, class U, class Right>
void select(const Walk &walk, const AscendC::LocalTensor<T> &dst,
            const AscendC::LocalTensor<U> &choices, const AscendC::LocalTensor<T> &left,
            const Right &right, SELMODE mode)
{
    static_assert(is_any<T, half, float>, "Select takes half or float");
    static_assert(std::is_unsigned_v<U>, "Select reads its bits from unsigned integers");
    constexpr bool has_scalar = std::is_same_v<Right, T>;
    if (has_scalar != (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE))
        fail(message("Select: a scalar src1 and VSEL_TENSOR_SCALAR_MODE need each other"));
    if (walk.is_empty()) return;
    require_select_scratch();
    const size_t period = mode == SELMODE::VSEL_CMPMASK_SPR ? lanes_of<T> : 0;
    const size_t needed = period && period < walk.end_number() ? period : walk.end_number();
    const uint8_t *bits = access_local("Select", "selMask", choices.view(), (needed + 7) / 8);
    const auto choose = [=](size_t number, T, T a, T b) {
        const size_t i = number & (period - 1);
        return bits[i / 8] >> i % 8 & 1 ? a : b;
    };
    if constexpr (has_scalar)
        map(
            "Select", walk, [=](size_t i, T old, T a) { return choose(i, old, a, right); }, dst,
            left);
    else
        map("Select", walk, choose, dst, left, right);
}

} // namespace AscendC::ascendrt

namespace AscendC
{

template <class T, class U>
void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
             CMPMODE mode, uint32_t count)
{
    using namespace ascendrt;
    compare("Compare", whole_repeats<T>("Compare", count), dst, src0, src1, mode);
}

template <class T, class U, bool isSetMask = true>
void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
             CMPMODE mode, ascendrt::Mask mask, uint8_t repeatTime,
             const BinaryRepeatParams &params)
{
    using namespace ascendrt;
    const Repeats walk("Compare", lanes_of<T>, mask, repeatTime, params);
    compare("Compare", walk, dst, src0, src1, mode);
}

template <class T, class U, bool isSetMask = true>
void Compares(const LocalTensor<U> &dst, const LocalTensor<T> &src, ascendrt::Given<T> scalar,
              CMPMODE mode, uint32_t count)
{
    using namespace ascendrt;
    compare("Compares", whole_repeats<T>("Compares", count), dst, src, scalar, mode);
}

template <class T, class U, bool isSetMask = true>
void Compares(const LocalTensor<U> &dst, const LocalTensor<T> &src, ascendrt::Given<T> scalar,
              CMPMODE mode, ascendrt::Mask mask, uint8_t repeatTime,
              const UnaryRepeatParams &params)
{
    using namespace ascendrt;
    const Repeats walk("Compares", lanes_of<T>, mask, repeatTime, params);
    compare("Compares", walk, dst, src, scalar, mode);
}

template <class T, class U>
void CompareScalar(const LocalTensor<U> &dst, const LocalTensor<T> &src, ascendrt::Given<T> scalar,
                   CMPMODE mode, uint32_t count)
{
    Compares(dst, src, scalar, mode, count);
}

template <class T, class U, bool isSetMask = true>
void CompareScalar(const LocalTensor<U> &dst, const LocalTensor<T> &src, ascendrt::Given<T> scalar,
                   CMPMODE mode, ascendrt::Mask mask, uint8_t repeatTime,
                   const UnaryRepeatParams &params)
{
    Compares(dst, src, scalar, mode, mask, repeatTime, params);
}

template <class T, class U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0,
            const LocalTensor<T> &src1, SELMODE mode, uint32_t count)
{
    ascendrt::select(ascendrt::Count("Select", count), dst, selMask, src0, src1, mode);
}

template <class T, class U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0,
            ascendrt::Given<T> src1, SELMODE mode, uint32_t count)
{
    ascendrt::select(ascendrt::Count("Select", count), dst, selMask, src0, src1, mode);
}

template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0,
            const LocalTensor<T> &src1, SELMODE mode, ascendrt::Mask mask, uint8_t repeatTime,
            const BinaryRepeatParams &params)
{
    const ascendrt::Repeats walk("Select", ascendrt::lanes_of<T>, mask, repeatTime, params);
    ascendrt::select(walk, dst, selMask, src0, src1, mode);
}

template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0,
            ascendrt::Given<T> src1, SELMODE mode, ascendrt::Mask mask, uint8_t repeatTime,
            const BinaryRepeatParams &params)
{
    const ascendrt::Repeats walk("Select", ascendrt::lanes_of<T>, mask, repeatTime, params);
    ascendrt::select(walk, dst, selMask, src0, src1, mode);
}

/* Declared for the discarded branches of programs that name them. A real use fails to link. */
template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T> &src0, const LocalTensor<T> &src1, CMPMODE mode,
             ascendrt::Mask mask, const BinaryRepeatParams &params);
template <class T> void GetCmpMask(const LocalTensor<T> &dst);

} // namespace AscendC

#endif
