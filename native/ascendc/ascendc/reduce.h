/* ReduceSum, ReduceMax and ReduceMin. Sums are added in hardware's order and in the element type.
 */
#ifndef ASCENDRT_ASCENDC_REDUCE_H
#define ASCENDRT_ASCENDC_REDUCE_H

#include "walk.h"

namespace AscendC::ascendrt
{

/* Adds neighbours, then neighbouring sums, and so on. */
template <class T> T sum_lanes(T (&lanes)[lanes_of<T>])
{
    for (size_t count = lanes_of<T> / 2; count > 0; count /= 2)
        for (size_t i = 0; i < count; i++) lanes[i] = lanes[2 * i] + lanes[2 * i + 1];
    return lanes[0];
}

template <class T> T sum(const Count &walk, const Operand<T> &src)
{
    T total = 0;
    for (size_t first = 0; first < walk.end_number(); first += lanes_of<T>) {
        T lanes[lanes_of<T>] = {};
        for (size_t i = 0; i < lanes_of<T> && first + i < walk.end_number(); i++)
            lanes[i] = src[Count::Lane{first + i}];
        total = first ? total + sum_lanes(lanes) : sum_lanes(lanes);
    }
    return total;
}

/* The sums of `count` repeats, themselves added as a tree. */
template <class T> T sum(const Repeats &walk, const Operand<T> &src, size_t first, size_t count)
{
    if (count == 1) {
        T lanes[lanes_of<T>] = {};
        walk.each_in(first, [&](Repeats::Lane lane) { lanes[lane.lane] = src[lane]; });
        return sum_lanes(lanes);
    }
    size_t left = 1;
    while (2 * left < count) left *= 2;
    return sum(walk, src, first, left) + sum(walk, src, first + left, count - left);
}

template <class T> T sum(const Repeats &walk, const Operand<T> &src)
{
    return sum(walk, src, 0, walk.repeats());
}

template <class T> struct Reduction {
    static_assert(is_any<T, half, float>, "reductions take half or float");

    const char *call;
    const AscendC::LocalTensor<T> &dst, &src, &tmp;

    Repeats repeats(Mask mask, int32_t count, int32_t stride) const
    {
        if (stride < 0) fail(message("%s: srcRepStride is %d, need 0 or more", call, stride));
        Layout layout;
        layout.operands[1].repeat = static_cast<size_t>(stride);
        return {call, lanes_of<T>, mask, count, layout};
    }

    template <class Walk> Operand<T> source(const Walk &walk) const
    {
        access_local(call, "tmp", tmp.view(), sizeof(T));
        return {call, "src", src, walk, 1};
    }

    T *result(size_t count, size_t alignment) const
    {
        return (T *)access_local(call, "dst", dst.view(), count * sizeof(T), alignment * sizeof(T));
    }

    template <class Walk> void add_up(const Walk &walk) const
    {
        if (walk.is_empty()) return;
        const T total = sum(walk, source(walk));
        *result(1, 1) = total;
        if (Walk::is_contiguous) block.last_sum = total;
    }

    /* The first element that is greatest after multiplying by `sign`, or else the first NaN. */
    template <class Walk> void find(const Walk &walk, float sign, bool with_index) const
    {
        if (walk.is_empty()) return;
        const Operand<T> elements = source(walk);
        T best = 0;
        size_t index = SIZE_MAX;
        walk.each([&](auto lane) {
            const float held = sign * best, next = sign * elements[lane];
            if (index == SIZE_MAX || (held == held && !(next <= held))) {
                best = elements[lane];
                index = lane.template index<T>(walk.strides(1));
            }
        });
        T *out = result(with_index ? 2 : 1, 2);
        out[0] = best;
        if (with_index) out[1] = bit_cast<T>(static_cast<Bits<T>>(index));
    }
};

} // namespace AscendC::ascendrt

namespace AscendC
{

template <class T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &tmp,
               int32_t count)
{
    const ascendrt::Reduction<T> reduction{"ReduceSum", dst, src, tmp};
    reduction.add_up(ascendrt::Count(reduction.call, count));
}

template <class T>
void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &tmp,
               ascendrt::Mask mask, int32_t repeatTime, int32_t srcRepStride)
{
    const ascendrt::Reduction<T> reduction{"ReduceSum", dst, src, tmp};
    reduction.add_up(reduction.repeats(mask, repeatTime, srcRepStride));
}

template <class T> T GetReduceRepeatSumSpr()
{
    return ascendrt::block.last_sum;
}

template <class T>
void ReduceMax(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &tmp,
               int32_t count, bool calIndex = false)
{
    const ascendrt::Reduction<T> reduction{"ReduceMax", dst, src, tmp};
    reduction.find(ascendrt::Count(reduction.call, count), 1, calIndex);
}

template <class T>
void ReduceMax(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &tmp,
               ascendrt::Mask mask, int32_t repeatTime, int32_t srcRepStride, bool calIndex = false)
{
    const ascendrt::Reduction<T> reduction{"ReduceMax", dst, src, tmp};
    reduction.find(reduction.repeats(mask, repeatTime, srcRepStride), 1, calIndex);
}

template <class T>
void ReduceMin(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &tmp,
               int32_t count, bool calIndex = false)
{
    const ascendrt::Reduction<T> reduction{"ReduceMin", dst, src, tmp};
    reduction.find(ascendrt::Count(reduction.call, count), -1, calIndex);
}

template <class T>
void ReduceMin(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &tmp,
               ascendrt::Mask mask, int32_t repeatTime, int32_t srcRepStride, bool calIndex = false)
{
    const ascendrt::Reduction<T> reduction{"ReduceMin", dst, src, tmp};
    reduction.find(reduction.repeats(mask, repeatTime, srcRepStride), -1, calIndex);
}

} // namespace AscendC

#endif
