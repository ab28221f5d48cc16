/* half and bfloat16_t. They are classes, so that every compiler and CPU gives the same bits. */
#ifndef ASCENDRT_ASCENDC_HALF_H
#define ASCENDRT_ASCENDC_HALF_H

#include <cstdint>
#include <type_traits>

namespace AscendC::ascendrt
{

template <class To, class From> constexpr To bit_cast(const From &from)
{
    static_assert(sizeof(To) == sizeof(From));
#if defined(__clang__) || __GNUC__ >= 11
    return __builtin_bit_cast(To, from);
#else
    To to{};
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
#endif
}

/* The unsigned integer of T's size. */
template <class T>
using Bits =
    std::conditional_t<sizeof(T) == 1, uint8_t,
                       std::conditional_t<sizeof(T) == 2, uint16_t,
                                          std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

/* A floating type that holds every T. */
template <class T>
using Exact =
    std::conditional_t<(sizeof(T) > 4 && !std::is_same_v<T, double>), long double, double>;

/* The bits of the Float next to `value` on the side of zero. */
template <class Float, class Wide> constexpr Bits<Float> truncated_bits(Wide value)
{
    const Float nearest = static_cast<Float>(value);
    const Wide rounded = static_cast<Wide>(nearest);
    return bit_cast<Bits<Float>>(nearest) - (value < 0 ? rounded < value : rounded > value);
}

/* A float that rounds to 16 bits as `value` itself would: an inexact one is made odd. */
template <class T> constexpr float sticky_float(T value)
{
    if constexpr (std::is_same_v<T, float> || sizeof(T) <= 2) {
        return static_cast<float>(value);
    } else {
        const auto exact = static_cast<Exact<T>>(value);
        const uint32_t bits = truncated_bits<float>(exact);
        return bit_cast<float>(bits | (bit_cast<float>(bits) != exact));
    }
}

/* Selection by mask: compilers will not vectorize a ?: between floating-point results. */
constexpr uint32_t pick(bool first, uint32_t a, uint32_t b)
{
    return (a & (0U - first)) | (b & (first - 1U));
}

/* Apart, so that a half argument does not bring our other functions into a user's call. */
namespace floats
{

struct Binary16 {
    template <class Float> static constexpr uint16_t encode(Float value)
    {
        const uint32_t bits = bit_cast<uint32_t>(value), size = bits & 0x7FFFFFFF;
        /* Adding 0.5 rounds to a multiple of 2^-24, which is the subnormals' spacing. */
        const uint32_t tiny = bit_cast<uint32_t>(bit_cast<Float>(size) + 0.5F) - 0x3F000000;
        const uint32_t normal = (size - (112U << 23) + 0xFFF + (size >> 13 & 1)) >> 13;
        const uint32_t huge = pick(size > 0x7F800000, 0x7E00, 0x7C00);
        const uint32_t result =
            pick(size < 113U << 23, tiny, pick(size < 143U << 23, normal, huge));
        return static_cast<uint16_t>(result | (bits >> 16 & 0x8000));
    }

    template <class Float> static constexpr Float decode(uint32_t bits)
    {
        const uint32_t size = bits & 0x7FFF;
        const uint32_t tiny = bit_cast<uint32_t>(bit_cast<Float>(size + 0x3F000000) - 0.5F);
        const uint32_t normal = (size << 13) + pick(size < 0x7C00, 112U << 23, 224U << 23);
        return bit_cast<Float>(pick(size < 0x400, tiny, normal) | (bits & 0x8000) << 16);
    }
};

struct Brain16 {
    template <class Float> static constexpr uint16_t encode(Float value)
    {
        const uint32_t bits = bit_cast<uint32_t>(value);
        const bool is_nan = (bits & 0x7FFFFFFF) > 0x7F800000;
        return static_cast<uint16_t>(
            pick(is_nan, bits | 0x400000, bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
    }

    template <class Float> static constexpr Float decode(uint32_t bits)
    {
        return bit_cast<Float>(bits << 16);
    }
};

/* Arithmetic between two of these rounds to 16 bits. With any other type it is that of float. */
template <class Format> class Float16
{
public:
    Float16() = default;

    template <class T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, int> = 0>
    constexpr Float16(T value) : bits_(Format::encode(sticky_float(value)))
    {
    }

    template <class Other> constexpr Float16(Float16<Other> value) : Float16(float{value}) {}

    constexpr operator float() const { return Format::template decode<float>(bits_); }

    constexpr Float16 operator-() const { return -float{*this}; }
    template <class T> constexpr Float16 &operator+=(T other) { return *this = *this + other; }
    template <class T> constexpr Float16 &operator-=(T other) { return *this = *this - other; }
    template <class T> constexpr Float16 &operator*=(T other) { return *this = *this * other; }
    template <class T> constexpr Float16 &operator/=(T other) { return *this = *this / other; }

private:
    uint16_t bits_;
};

template <class Format> constexpr Float16<Format> operator+(Float16<Format> a, Float16<Format> b)
{
    return float{a} + float{b};
}

template <class Format> constexpr Float16<Format> operator-(Float16<Format> a, Float16<Format> b)
{
    return float{a} - float{b};
}

template <class Format> constexpr Float16<Format> operator*(Float16<Format> a, Float16<Format> b)
{
    return float{a} * float{b};
}

template <class Format> constexpr Float16<Format> operator/(Float16<Format> a, Float16<Format> b)
{
    return float{a} / float{b};
}

} // namespace floats

template <class T> inline constexpr bool is_floating = std::is_floating_point_v<T>;
template <class Format> inline constexpr bool is_floating<floats::Float16<Format>> = true;

} // namespace AscendC::ascendrt

using half = AscendC::ascendrt::floats::Float16<AscendC::ascendrt::floats::Binary16>;
using bfloat16_t = AscendC::ascendrt::floats::Float16<AscendC::ascendrt::floats::Brain16>;

#endif
