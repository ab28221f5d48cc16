/* The engine under the vector calls. A walk says which elements take part: the first so many
 * (Count), or the masked lanes of strided repeats (Repeats). A call is written once for both. */
#ifndef ASCENDRT_ASCENDC_WALK_H
#define ASCENDRT_ASCENDC_WALK_H

#include "half.h"
#include "tensor.h"

namespace AscendC
{

struct UnaryRepeatParams {
    constexpr UnaryRepeatParams() = default;

    constexpr UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat,
                                uint8_t src_repeat)
        : dstBlkStride(dst_block), srcBlkStride(src_block), dstRepStride(dst_repeat),
          srcRepStride(src_repeat)
    {
    }

    uint16_t dstBlkStride = 1, srcBlkStride = 1;
    uint8_t dstRepStride = 8, srcRepStride = 8;
};

struct BinaryRepeatParams {
    constexpr BinaryRepeatParams() = default;

    constexpr BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block,
                                 uint8_t dst_repeat, uint8_t src0_repeat, uint8_t src1_repeat)
        : dstBlkStride(dst_block), src0BlkStride(src0_block), src1BlkStride(src1_block),
          dstRepStride(dst_repeat), src0RepStride(src0_repeat), src1RepStride(src1_repeat)
    {
    }

    uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
    uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
};

} // namespace AscendC

namespace AscendC::ascendrt
{

template <class T> inline constexpr size_t lanes_of = 8 * repeat_bytes / bits_of<T>;
template <class T, class U>
inline constexpr size_t lanes_of_wider = lanes_of<T> < lanes_of<U> ? lanes_of<T> : lanes_of<U>;

/* In data blocks. */
struct Strides {
    size_t block = 1, repeat = 8;
};

/* Operand 0 is dst, and the sources follow. */
struct Layout {
    Layout() = default;

    Layout(const AscendC::UnaryRepeatParams &p)
        : operands{{p.dstBlkStride, p.dstRepStride}, {p.srcBlkStride, p.srcRepStride}}
    {
    }

    Layout(const AscendC::BinaryRepeatParams &p)
        : operands{{p.dstBlkStride, p.dstRepStride},
                   {p.src0BlkStride, p.src0RepStride},
                   {p.src1BlkStride, p.src1RepStride}}
    {
    }

    Strides operands[3];
};

/* A number of leading lanes, or an array with one bit for each lane. */
struct Mask {
    template <class Number, std::enable_if_t<std::is_convertible_v<Number, uint64_t>, int> = 0>
    Mask(Number count) : leading(static_cast<uint64_t>(count))
    {
    }

    Mask(const uint64_t *words) : bits(words) {}

    uint64_t leading = 0;
    const uint64_t *bits = nullptr;
};

class Count
{
public:
    static constexpr bool is_contiguous = true;

    struct Lane {
        size_t number;

        template <class T> size_t index(Strides) const { return number; }
    };

    Count(const char *call, int64_t count) : count_(static_cast<size_t>(count))
    {
        if (count < 0) fail(message("%s: count is %lld, need 0 or more", call, (long long)count));
    }

    bool is_empty() const { return count_ == 0; }
    size_t end_number() const { return count_; }
    Strides strides(size_t) const { return {}; }
    template <class T> size_t end_index(Strides) const { return count_; }

    template <class Visit> void each(Visit visit) const
    {
        for (size_t i = 0, count = count_; i < count; i++) visit(Lane{i});
    }

private:
    size_t count_;
};

class Repeats
{
public:
    static constexpr bool is_contiguous = false;

    struct Lane {
        size_t number; /* counts every lane of every repeat, masked or not */
        size_t repeat, lane;

        template <class T> size_t index(Strides strides) const
        {
            constexpr size_t per_block = lanes_of<T> / 8;
            const size_t data_block = repeat * strides.repeat + lane / per_block * strides.block;
            return data_block * per_block + lane % per_block;
        }
    };

    Repeats(const char *call, size_t lanes, Mask mask, int64_t repeats, const Layout &layout)
        : layout_(layout), lanes_(lanes), repeats_(static_cast<size_t>(repeats))
    {
        if (repeats < 0)
            fail(message("%s: repeatTime is %lld, need 0 or more", call, (long long)repeats));
        if (mask.leading > lanes)
            fail(message("%s: mask is %lld, need at most the %zu elements of a repeat", call,
                         (long long)mask.leading, lanes));
        for (size_t lane = 0; lane < lanes; lane++)
            if (mask.bits ? mask.bits[lane / 64] >> lane % 64 & 1 : lane < mask.leading)
                active_[active_count_++] = static_cast<uint8_t>(lane);
    }

    bool is_empty() const { return repeats_ == 0 || active_count_ == 0; }
    size_t repeats() const { return repeats_; }
    size_t end_number() const { return at(repeats_ - 1, active_count_ - 1).number + 1; }
    Strides strides(size_t operand) const { return layout_.operands[operand]; }

    template <class T> size_t end_index(Strides strides) const
    {
        size_t last = 0;
        each_in(repeats_ - 1, [&](Lane lane) {
            if (lane.index<T>(strides) > last) last = lane.index<T>(strides);
        });
        return last + 1;
    }

    template <class Visit> void each_in(size_t repeat, Visit visit) const
    {
        for (size_t i = 0; i < active_count_; i++) visit(at(repeat, i));
    }

    template <class Visit> void each(Visit visit) const
    {
        for (size_t repeat = 0; repeat < repeats_; repeat++) each_in(repeat, visit);
    }

private:
    Lane at(size_t repeat, size_t i) const
    {
        return {repeat * lanes_ + active_[i], repeat, active_[i]};
    }

    Layout layout_;
    size_t lanes_, repeats_, active_count_ = 0;
    uint8_t active_[repeat_bytes];
};

/* A tensor whose alignment and extent have been checked for a walk that is not empty. */
template <class T> class Operand
{
public:
    template <class Walk>
    Operand(const char *call, const char *name, const AscendC::LocalTensor<T> &tensor,
            const Walk &walk, size_t number)
        : view_(tensor.view()), strides_(walk.strides(number)),
          bytes_(bytes_of<T>(walk.template end_index<T>(strides_))),
          data_(access_local(call, name, view_, bytes_))
    {
    }

    template <class Lane> T operator[](Lane lane) const
    {
        const size_t i = lane.template index<T>(strides_);
        if constexpr (bits_of<T> == 4)
            return {static_cast<int8_t>(((data_[i / 2] >> i % 2 * 4 & 15) ^ 8) - 8)};
        else
            return reinterpret_cast<const T *>(data_)[i];
    }

    template <class Lane> void set(Lane lane, T value) const
    {
        const size_t i = lane.template index<T>(strides_);
        if constexpr (bits_of<T> == 4)
            data_[i / 2] = (data_[i / 2] & 0xF0 >> i % 2 * 4) | (value.value & 15) << i % 2 * 4;
        else
            reinterpret_cast<T *>(data_)[i] = value;
    }

    T *data() const { return reinterpret_cast<T *>(data_); }

    template <class U> void check_against(const char *call, const Operand<U> &source) const
    {
        check_overlap(call, view_, bytes_, source.view_, source.bytes_);
    }

private:
    template <class> friend class Operand;

    LocalView view_;
    Strides strides_;
    size_t bytes_;
    uint8_t *data_;
};

inline constexpr size_t stretch_lanes = 512;

/* Consecutive elements of a source, as floats. */
struct Stretch {
    Stretch(const half *from, size_t count) { ascendrt_widen_halves(values, from, count); }
    Stretch(const float *from, size_t count) { std::memcpy(values, from, count * sizeof *from); }

    alignas(64) float values[stretch_lanes];
};

/* Converting halves in bulk is several times faster than the portable code of their class. */
template <class Visit, class Dst, class... Src>
void visit_stretches(size_t count, Visit visit, Dst *dst, const Src *...sources)
{
    for (size_t first = 0; first < count; first += stretch_lanes) {
        const size_t lanes = count - first < stretch_lanes ? count - first : stretch_lanes;
        alignas(64) float floats[stretch_lanes];
        float *results = is_any<Dst, half> ? floats : reinterpret_cast<float *>(dst + first);
        [&](const auto &...stretches) {
            for (size_t i = 0; i < lanes; i++)
                results[i] = visit(first + i, dst[first + i], stretches.values[i]...);
        }(Stretch(sources + first, lanes)...);
        if (is_any<Dst, half>) ascendrt_narrow_to_halves(dst + first, results, lanes);
    }
}

/* The operands are copies, so that compilers see that no store changes them, and vectorize. */
template <class Walk, class Visit, class Dst, class... Src>
void visit_lanes(const char *call, const Walk &walk, Visit visit, const Operand<Dst> dst,
                 const Operand<Src>... sources)
{
    if constexpr (Walk::is_contiguous) (dst.check_against(call, sources), ...);
    constexpr bool computes_floats = is_any<decltype(visit(0, Dst{}, Src{}...)), float>;
    if constexpr (Walk::is_contiguous && computes_floats && is_any<half, Dst, Src...>)
        visit_stretches(walk.end_number(), visit, dst.data(), sources.data()...);
    else
        walk.each([=](auto at) { dst.set(at, visit(at.number, dst[at], sources[at]...)); });
}

/* dst = function(the lane's number, dst, sources...), in each lane of the walk. */
template <class Walk, class Function, class Dst>
void map(const char *call, const Walk &walk, Function function,
         const AscendC::LocalTensor<Dst> &dst)
{
    if (!walk.is_empty())
        visit_lanes(call, walk, function, Operand<Dst>(call, "dst", dst, walk, 0));
}

template <class Walk, class Function, class Dst, class Src>
void map(const char *call, const Walk &walk, Function function,
         const AscendC::LocalTensor<Dst> &dst, const AscendC::LocalTensor<Src> &src)
{
    if (walk.is_empty()) return;
    const Operand<Dst> to(call, "dst", dst, walk, 0);
    visit_lanes(call, walk, function, to, Operand<Src>(call, "src", src, walk, 1));
}

template <class Walk, class Function, class T>
void map(const char *call, const Walk &walk, Function function, const AscendC::LocalTensor<T> &dst,
         const AscendC::LocalTensor<T> &src0, const AscendC::LocalTensor<T> &src1)
{
    if (walk.is_empty()) return;
    const Operand<T> to(call, "dst", dst, walk, 0), first(call, "src0", src0, walk, 1);
    visit_lanes(call, walk, function, to, first, Operand<T>(call, "src1", src1, walk, 2));
}

} // namespace AscendC::ascendrt

#endif
