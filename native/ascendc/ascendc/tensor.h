/* GlobalTensor and LocalTensor: views of device memory and of the Unified Buffer. */
#ifndef ASCENDRT_ASCENDC_TENSOR_H
#define ASCENDRT_ASCENDC_TENSOR_H

#include "memory.h"

namespace AscendC
{

enum class TPosition : int32_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    MAX,
};

using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

/* In a tensor there are two to a byte, the first in the low half. Only Cast and copies take it. */
struct int4b_t {
    int8_t value;
};

inline int64_t GetBlockIdx()
{
    return ascendrt::block.index;
}

inline int64_t GetBlockNum()
{
    return ascendrt::block.count;
}

} // namespace AscendC

using AscendC::int4b_t;

namespace AscendC::ascendrt
{

template <class T> inline constexpr size_t bits_of = std::is_same_v<T, int4b_t> ? 4 : 8 * sizeof(T);

template <class T> constexpr size_t bytes_of(size_t count)
{
    return bits_of<T> == 4 ? (count + 1) / 2 : count * sizeof(T);
}

template <class T> constexpr size_t count_of(size_t bytes)
{
    return bits_of<T> == 4 ? bytes * 2 : bytes / sizeof(T);
}

constexpr bool is_vector_position(AscendC::TPosition position)
{
    return position >= AscendC::TPosition::VECIN && position <= AscendC::TPosition::VECCALC;
}

constexpr uint32_t clamp_to_32_bits(size_t bytes)
{
    return bytes < UINT32_MAX ? static_cast<uint32_t>(bytes) : UINT32_MAX;
}

} // namespace AscendC::ascendrt

namespace AscendC
{

template <class T> class GlobalTensor
{
public:
    using PrimType = T;

    void SetGlobalBuffer(T *buffer) { view_ = {(uint8_t *)buffer}; }

    void SetGlobalBuffer(T *buffer, uint64_t size)
    {
        view_ = {(uint8_t *)buffer, ascendrt::bytes_of<T>(size)};
    }

    GlobalTensor operator[](uint64_t offset) const
    {
        const size_t skipped = ascendrt::bytes_of<T>(offset);
        GlobalTensor rest = *this;
        rest.view_.address = reinterpret_cast<uint8_t *>(uintptr_t(view_.address) + skipped);
        if (has_size()) rest.view_.bytes -= skipped < view_.bytes ? skipped : view_.bytes;
        return rest;
    }

    T GetValue(uint64_t index) const { return element("GetValue", ASCENDRT_ACCESS_READ, index); }

    void SetValue(uint64_t index, T value) const
    {
        element("SetValue", ASCENDRT_ACCESS_WRITE, index) = value;
    }

    T &operator()(uint64_t index) const
    {
        return element("operator()", ascendrt::unknown_access, index);
    }

    const T *GetPhyAddr() const { return GetPhyAddr(0); }
    T *GetPhyAddr(uint64_t offset) const { return (T *)(*this)[offset].view_.address; }
    uint64_t GetSize() const { return has_size() ? ascendrt::count_of<T>(view_.bytes) : 0; }

    ascendrt::GlobalView view() const { return view_; }

private:
    bool has_size() const { return view_.bytes != ascendrt::GlobalView::unknown; }

    T &element(const char *call, ascendrtAccess access, uint64_t index) const
    {
        static_assert(ascendrt::bits_of<T> != 4, "int4b_t elements have no address");
        const ascendrt::Runs one{sizeof(T), 0, 1, index * sizeof(T)};
        return *(T *)ascendrt::access_global(call, "the GlobalTensor", access, view_, one);
    }

    ascendrt::GlobalView view_;
};

template <class T> class LocalTensor
{
public:
    using PrimType = T;

    LocalTensor() = default;
    explicit LocalTensor(ascendrt::LocalView view) : view_(view) {}

    LocalTensor(TPosition position, uint32_t byteAddr, uint32_t count)
        : view_{byteAddr, ascendrt::clamp_to_32_bits(ascendrt::bytes_of<T>(count)), -1, true}
    {
        if (!ascendrt::is_vector_position(position))
            ascendrt::fail(ascendrt::message(
                "LocalTensor: position %d is not VECIN, VECOUT or VECCALC", int(position)));
    }

    /* Addresses wrap at 32 bits, as on hardware. */
    LocalTensor operator[](uint32_t offset) const
    {
        const size_t skipped = ascendrt::bytes_of<T>(offset);
        LocalTensor rest = *this;
        rest.view_.address += static_cast<uint32_t>(skipped);
        rest.view_.bytes -= skipped < view_.bytes ? static_cast<uint32_t>(skipped) : view_.bytes;
        return rest;
    }

    T GetValue(uint32_t index) const { return element("GetValue", index); }

    template <class Value> void SetValue(uint32_t index, Value value) const
    {
        element("SetValue", index) = static_cast<T>(value);
    }

    T &operator()(uint32_t index) const { return element("operator()", index); }

    uint32_t GetSize() const { return static_cast<uint32_t>(ascendrt::count_of<T>(view_.bytes)); }

    void SetSize(uint32_t count)
    {
        view_.bytes = ascendrt::clamp_to_32_bits(ascendrt::bytes_of<T>(count));
    }

    template <class U> LocalTensor<U> ReinterpretCast() const { return LocalTensor<U>(view_); }

    uint64_t GetPhyAddr(uint32_t offset = 0) const
    {
        return uintptr_t(ascendrt::block.core.unified_buffer) + (*this)[offset].view_.address;
    }

    ascendrt::LocalView view() const { return view_; }

private:
    T &element(const char *call, uint32_t index) const
    {
        static_assert(ascendrt::bits_of<T> != 4, "int4b_t elements have no address");
        const size_t end = (size_t{index} + 1) * sizeof(T);
        return ((T *)ascendrt::access_local(call, "the LocalTensor", view_, end, 1))[index];
    }

    ascendrt::LocalView view_;
};

} // namespace AscendC

#endif
