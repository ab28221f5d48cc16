/* The calls that move elements about: Gather and Brcb. */
#ifndef ASCENDRT_ASCENDC_GATHER_H
#define ASCENDRT_ASCENDC_GATHER_H

#include "arithmetic.h"

namespace AscendC::ascendrt
{

template <class Walk, class T>
void gather(const Walk &walk, const AscendC::LocalTensor<T> &dst,
            const AscendC::LocalTensor<T> &src, const AscendC::LocalTensor<uint32_t> &offsets,
            uint32_t base)
{
    static_assert(types_of_16_or_32_bits<T>, "Gather takes types_of_16_or_32_bits");
    if (walk.is_empty()) return;
    const Operand<T> to("Gather", "dst", dst, walk, 0);
    const auto *table = (const uint32_t *)access_local("Gather", "srcOffset", offsets.view(),
                                                       walk.end_number() * sizeof(uint32_t));
    walk.each([&](auto lane) {
        const size_t offset = size_t{base} + table[lane.number];
        if (offset % sizeof(T))
            fail(message(
                "Gather: offset %zu is byte %zu, need a multiple of the element's %zu bytes",
                lane.number, offset, sizeof(T)));
        to.set(lane, *(const T *)(access_local("Gather", "src", src.view(), offset + sizeof(T)) +
                                  offset));
    });
}

} // namespace AscendC::ascendrt

namespace AscendC
{

template <class T>
void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &src,
            const LocalTensor<uint32_t> &srcOffset, uint32_t srcBaseAddr, uint32_t count)
{
    ascendrt::gather(ascendrt::Count("Gather", count), dst, src, srcOffset, srcBaseAddr);
}

template <class T>
void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &src,
            const LocalTensor<uint32_t> &srcOffset, uint32_t srcBaseAddr, ascendrt::Mask mask,
            uint8_t repeatTime, uint16_t dstRepStride)
{
    ascendrt::Layout layout;
    layout.operands[0].repeat = dstRepStride;
    const ascendrt::Repeats walk("Gather", ascendrt::lanes_of<T>, mask, repeatTime, layout);
    ascendrt::gather(walk, dst, src, srcOffset, srcBaseAddr);
}

struct BrcbRepeatParams {
    constexpr BrcbRepeatParams() = default;

    constexpr BrcbRepeatParams(uint16_t dst_block, uint16_t dst_repeat)
        : dstBlkStride(dst_block), dstRepStride(dst_repeat)
    {
    }

    uint16_t dstBlkStride = 1, dstRepStride = 8;
};

/* Each source element fills one data block. */
template <class T>
void Brcb(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint8_t repeatTime,
          const BrcbRepeatParams &params)
{
    using namespace ascendrt;
    static_assert(types_of_16_or_32_bits<T>, "Brcb takes types_of_16_or_32_bits");
    if (repeatTime == 0) return;
    const auto *from =
        (const T *)access_local("Brcb", "src", src.view(), 8 * sizeof(T) * repeatTime);
    Layout layout;
    layout.operands[0] = {params.dstBlkStride, params.dstRepStride};
    map(
        "Brcb", Repeats("Brcb", lanes_of<T>, lanes_of<T>, repeatTime, layout),
        [=](size_t number, T) { return from[number / (lanes_of<T> / 8)]; }, dst);
}

/* The rest is declared for the discarded branches of programs that name it. A real use fails to
 * link. */

struct GatherMaskParams {
    constexpr GatherMaskParams() = default;

    constexpr GatherMaskParams(uint8_t src0_block, uint16_t repeats, uint16_t src0_repeat,
                               uint8_t src1_repeat)
        : src0BlockStride(src0_block), repeatTimes(repeats), src0RepeatStride(src0_repeat),
          src1RepeatStride(src1_repeat)
    {
    }

    uint8_t src0BlockStride = 1;
    uint16_t repeatTimes = 0, src0RepeatStride = 8;
    uint8_t src1RepeatStride = 8;
};

struct GatherRepeatParams {
    constexpr GatherRepeatParams() = default;

    constexpr GatherRepeatParams(uint8_t dst_block, uint8_t dst_repeat)
        : dstBlkStride(dst_block), dstRepStride(dst_repeat)
    {
    }

    uint8_t dstBlkStride = 1, dstRepStride = 8;
};

template <class T>
void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint8_t pattern,
                bool reduceMode, uint32_t mask, const GatherMaskParams &params, uint64_t &kept);

template <class T, class U>
void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<U> &pattern,
                bool reduceMode, uint32_t mask, const GatherMaskParams &params, uint64_t &kept);

template <class T>
void Gatherb(const LocalTensor<T> &dst, const LocalTensor<T> &src,
             const LocalTensor<uint32_t> &offsets, uint8_t repeatTime,
             const GatherRepeatParams &params);

} // namespace AscendC

#endif
