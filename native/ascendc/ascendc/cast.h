/* Cast, with its rounding modes. Integers saturate and take NaN as 0; floats overflow as in IEEE.
 */
#ifndef ASCENDRT_ASCENDC_CAST_H
#define ASCENDRT_ASCENDC_CAST_H

#include "walk.h"

namespace AscendC
{

enum class RoundMode : uint8_t {
    CAST_NONE,
    CAST_RINT,
    CAST_FLOOR,
    CAST_CEIL,
    CAST_ROUND,
    CAST_TRUNC,
    CAST_ODD,
};

} // namespace AscendC

namespace AscendC::ascendrt
{

using AscendC::RoundMode;

/* The modes that hardware has for a pair of types, one bit each. */
template <class Dst, class Src> constexpr unsigned cast_modes()
{
    constexpr unsigned none = 1, rounding = 0x3E, odd = 0x40;
    if (is_any<Src, float>) {
        if (is_any<Dst, half>) return rounding | odd | none;
        if (is_any<Dst, bfloat16_t, int16_t, int32_t, int64_t, float>) return rounding;
    } else if (is_any<Src, half>) {
        if (is_any<Dst, float>) return none;
        if (is_any<Dst, int16_t, int32_t>) return rounding;
        if (is_any<Dst, int8_t, uint8_t, int4b_t>) return rounding | none;
    } else if (is_any<Src, bfloat16_t>) {
        if (is_any<Dst, float>) return none;
        if (is_any<Dst, int32_t>) return rounding;
    } else if (is_any<Src, int8_t, uint8_t, int4b_t>) {
        if (is_any<Dst, half>) return none;
    } else if (is_any<Src, int16_t>) {
        if (is_any<Dst, half>) return rounding | none;
        if (is_any<Dst, float>) return none;
    } else if (is_any<Src, int32_t>) {
        if (is_any<Dst, float>) return rounding | none;
        if (is_any<Dst, int16_t, int64_t>) return none;
    } else if (is_any<Src, int64_t>) {
        if (is_any<Dst, float>) return rounding;
        if (is_any<Dst, int32_t>) return none;
    }
    return 0;
}

inline float round_to_whole(float value, RoundMode mode)
{
    switch (mode) {
    case RoundMode::CAST_FLOOR: return __builtin_floorf(value);
    case RoundMode::CAST_CEIL: return __builtin_ceilf(value);
    case RoundMode::CAST_ROUND: return __builtin_roundf(value);
    case RoundMode::CAST_TRUNC: return __builtin_truncf(value);
    default: return __builtin_rintf(value);
    }
}

/* Chooses between the two neighbours of `value`, in any mode but to-nearest-even. */
template <class Float, class Number> Float round_to_float(Number value, RoundMode mode)
{
    const auto exact = static_cast<Exact<Number>>(value);
    const Bits<Float> bits = truncated_bits<Float>(exact);
    const Float inner = bit_cast<Float>(bits), outer = bit_cast<Float>(Bits<Float>(bits + 1));
    const Exact<Number> inner_exact = inner, outer_exact = outer;
    if (inner_exact == exact || exact != exact) return inner;
    switch (mode) {
    case RoundMode::CAST_FLOOR: return exact < 0 ? outer : inner;
    case RoundMode::CAST_CEIL: return exact < 0 ? inner : outer;
    case RoundMode::CAST_ODD: return bits & 1 ? inner : outer;
    case RoundMode::CAST_ROUND:
        return exact - inner_exact == outer_exact - exact ? outer : static_cast<Float>(exact);
    default: return inner;
    }
}

template <class Integer, class Number> Integer saturate(Number value)
{
    constexpr size_t value_bits = bits_of<Integer> - !std::is_unsigned_v<Integer>;
    constexpr auto highest = static_cast<int64_t>((uint64_t{1} << value_bits) - 1);
    constexpr int64_t lowest = std::is_unsigned_v<Integer> ? 0 : -highest - 1;
    const int64_t result = value != value             ? 0
                           : value >= Number(highest) ? highest
                           : value <= Number(lowest)  ? lowest
                                                      : static_cast<int64_t>(value);
    if constexpr (bits_of<Integer> == 4)
        return {static_cast<int8_t>(result)};
    else
        return static_cast<Integer>(result);
}

template <class Dst, class Src> Dst convert(Src value, RoundMode mode)
{
    if constexpr (bits_of<Src> == 4)
        return value.value;
    else if constexpr (std::is_same_v<Dst, Src>)
        return round_to_whole(value, mode);
    else if constexpr (is_floating<Dst>)
        return mode <= RoundMode::CAST_RINT ? Dst(value) : round_to_float<Dst>(value, mode);
    else if constexpr (is_floating<Src>)
        return saturate<Dst>(round_to_whole(value, mode));
    else
        return saturate<Dst>(int64_t{value});
}

template <class Walk, class Dst, class Src>
void cast(const Walk &walk, const AscendC::LocalTensor<Dst> &dst,
          const AscendC::LocalTensor<Src> &src, RoundMode mode)
{
    constexpr unsigned modes = cast_modes<Dst, Src>();
    static_assert(modes != 0, "Cast has no conversion between these two types");
    if (mode > RoundMode::CAST_ODD) fail(message("Cast: %d is not a RoundMode", int(mode)));
    if (checking() && !(modes >> int(mode) & 1))
        ascendrt_block_warn("Cast: hardware does not have this RoundMode for these two types",
                            modes & 1 ? "use CAST_NONE" : "use CAST_RINT");
    if constexpr (is_any<half, Dst, Src> && is_any<float, Dst, Src>)
        if (mode <= RoundMode::CAST_RINT)
            return map("Cast", walk, [](size_t, Dst, float value) { return value; }, dst, src);
    map("Cast", walk, [=](size_t, Dst, Src value) { return convert<Dst>(value, mode); }, dst, src);
}

} // namespace AscendC::ascendrt

namespace AscendC
{

template <class Dst, class Src>
void Cast(const LocalTensor<Dst> &dst, const LocalTensor<Src> &src, RoundMode mode, uint32_t count)
{
    ascendrt::cast(ascendrt::Count("Cast", count), dst, src, mode);
}

template <class Dst, class Src, bool isSetMask = true>
void Cast(const LocalTensor<Dst> &dst, const LocalTensor<Src> &src, RoundMode mode,
          ascendrt::Mask mask, uint8_t repeatTime, const UnaryRepeatParams &params)
{
    using namespace ascendrt;
    cast(Repeats("Cast", lanes_of_wider<Dst, Src>, mask, repeatTime, params), dst, src, mode);
}

} // namespace AscendC

#endif
