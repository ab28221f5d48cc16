/* DataCopy, DataCopyPad, and the atomic modes of copies to global memory. */
#ifndef ASCENDRT_ASCENDC_COPY_H
#define ASCENDRT_ASCENDC_COPY_H

#include "half.h"
#include "tensor.h"

namespace AscendC
{

/* Lengths and gaps count data blocks. */
struct DataCopyParams {
    constexpr DataCopyParams() : DataCopyParams(1, 0, 0, 0) {}

    constexpr DataCopyParams(uint16_t count, uint16_t length, uint16_t src_gap, uint16_t dst_gap)
        : blockCount(count), blockLen(length), srcGap(src_gap), dstGap(dst_gap)
    {
    }

    uint16_t blockCount, blockLen;
    union {
        uint16_t srcGap, srcStride;
    };
    union {
        uint16_t dstGap, dstStride;
    };
};

/* blockLen counts bytes. A stride is a gap: of bytes in global memory, else of data blocks. */
struct DataCopyExtParams {
    constexpr DataCopyExtParams() = default;

    constexpr DataCopyExtParams(uint16_t count, uint32_t length, uint32_t src_gap, uint32_t dst_gap,
                                uint32_t reserved)
        : blockCount(count), blockLen(length), srcStride(src_gap), dstStride(dst_gap), rsv(reserved)
    {
    }

    uint16_t blockCount = 1;
    uint32_t blockLen = 0, srcStride = 0, dstStride = 0, rsv = 0;
};

template <class T> struct DataCopyPadExtParams {
    constexpr DataCopyPadExtParams() = default;

    constexpr DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, T value)
        : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value)
    {
    }

    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    T paddingValue{};
};

} // namespace AscendC

namespace AscendC::ascendrt
{

/* `count` runs of `bytes`, and the distances between their starts. */
struct Transfer {
    const char *call;
    size_t bytes, count = 1, dst_stride = 0, src_stride = 0;

    bool is_empty() const { return bytes == 0 || count == 0; }
    Runs dst_runs() const { return {bytes, dst_stride, count}; }
    Runs src_runs() const { return {bytes, src_stride, count}; }

    template <class Move> void run(uint8_t *dst, const uint8_t *src, Move move) const
    {
        for (size_t i = 0; i < count; i++) move(dst + i * dst_stride, src + i * src_stride, bytes);
    }
};

/* Out of line: for a size that they know, compilers emit string instructions that are slower. */
__attribute__((noinline)) inline void move_bytes(uint8_t *dst, const uint8_t *src, size_t bytes)
{
    asm("" : "+r"(bytes));
    std::memmove(dst, src, bytes);
}

/* Hardware copies one tile while it works on another. The nearest thing here is to prefetch as much
 * global memory again, since that is where the next tile usually lies. */
template <bool to_global>
__attribute__((noinline)) void move_and_prefetch(uint8_t *dst, const uint8_t *src, size_t bytes)
{
    constexpr size_t line = 64;
    const uintptr_t next = uintptr_t(to_global ? dst : src) + bytes;
    size_t done = 0;
    for (; done + line <= bytes; done += line) {
        __builtin_prefetch(reinterpret_cast<const void *>(next + done), 0, 2);
        std::memcpy(dst + done, src + done, line);
        asm("" ::: "memory"); /* or the copying would be taken out of the loop */
    }
    if (done < bytes) move_bytes(dst + done, src + done, bytes - done);
}

inline void require_at_most(const char *call, const char *field, size_t value, size_t limit)
{
    if (value > limit) fail(message("%s: %s is %zu, need at most %zu", call, field, value, limit));
}

template <class T> Transfer transfer_of(uint32_t count)
{
    const size_t asked = bytes_of<T>(count), tail = asked % data_block_bytes;
    if (tail && checking())
        ascendrt_block_warn(
            message("DataCopy of %zu bytes drops the last %zu: it moves whole blocks of 32", asked,
                    tail)
                .text,
            "round the count up to a multiple of 32 bytes, or use DataCopyPad");
    return {"DataCopy", asked - tail};
}

inline Transfer transfer_of(const AscendC::DataCopyParams &params)
{
    require_at_most("DataCopy", "blockCount", params.blockCount, 4095);
    const size_t bytes = params.blockLen * data_block_bytes;
    return {"DataCopy", bytes, params.blockCount, bytes + params.dstGap * data_block_bytes,
            bytes + params.srcGap * data_block_bytes};
}

/* Without its strides, which depend on the direction. */
template <class T> Transfer transfer_of(const AscendC::DataCopyExtParams &params)
{
    require_at_most("DataCopyPad", "blockCount", params.blockCount, 4095);
    require_at_most("DataCopyPad", "blockLen", params.blockLen, 2097151);
    if (params.blockLen % sizeof(T))
        fail(message("DataCopyPad: blockLen is %u, need a multiple of the element's %zu bytes",
                     params.blockLen, sizeof(T)));
    return {"DataCopyPad", params.blockLen, params.blockCount};
}

template <class T> GlobalView aligned_view(const AscendC::GlobalTensor<T> &tensor, const char *name)
{
    if (uintptr_t(tensor.view().address) % alignof(T))
        fail(message("DataCopy: %s is at %p, need a multiple of the element's %zu bytes", name,
                     static_cast<void *>(tensor.view().address), alignof(T)));
    return tensor.view();
}

inline void copy(LocalView dst, GlobalView src, const Transfer &t)
{
    if (t.is_empty()) return;
    uint8_t *to = access_local(t.call, "dst", dst, t.dst_runs().extent());
    t.run(to, access_global(t.call, "src", ASCENDRT_ACCESS_READ, src, t.src_runs()),
          move_and_prefetch<false>);
}

inline void copy(GlobalView dst, LocalView src, const Transfer &t)
{
    if (t.is_empty()) return;
    const uint8_t *from = access_local(t.call, "src", src, t.src_runs().extent());
    const auto atomic = block.atomic_store;
    const auto access = atomic ? ASCENDRT_ACCESS_READ_WRITE : ASCENDRT_ACCESS_WRITE;
    t.run(access_global(t.call, "dst", access, dst, t.dst_runs()), from,
          atomic ? atomic : move_and_prefetch<true>);
}

inline void copy(LocalView dst, LocalView src, const Transfer &t)
{
    if (t.is_empty()) return;
    if (t.count == 1) check_overlap(t.call, dst, t.bytes, src, t.bytes);
    uint8_t *to = access_local(t.call, "dst", dst, t.dst_runs().extent());
    t.run(to, access_local(t.call, "src", src, t.src_runs().extent()), move_bytes);
}

struct Padding {
    size_t left, right; /* in bytes */
    const uint8_t *value;
    size_t value_bytes; /* 0 leaves the padding as it was */
};

inline void copy_padded(LocalView dst, GlobalView src, Transfer t, size_t dst_gap, Padding padding)
{
    require_at_most(t.call, "leftPadding in bytes", padding.left, data_block_bytes);
    require_at_most(t.call, "rightPadding in bytes", padding.right, data_block_bytes);
    if (t.is_empty()) return;
    const size_t padded = round_up_to_block(padding.left + t.bytes + padding.right);
    t.dst_stride = padded + dst_gap;
    uint8_t *to = access_local(t.call, "dst", dst, Runs{padded, t.dst_stride, t.count}.extent());
    const uint8_t *from = access_global(t.call, "src", ASCENDRT_ACCESS_READ, src, t.src_runs());
    t.run(to, from, [&](uint8_t *run, const uint8_t *source, size_t bytes) {
        move_and_prefetch<false>(run + padding.left, source, bytes);
        if (padding.value_bytes == 0) return;
        const uint8_t *value = padding.value ? padding.value : run;
        for (size_t i = 0; i < padding.left; i++) run[i] = value[i % padding.value_bytes];
        for (size_t i = padding.left + bytes; i < padded; i++)
            run[i] = value[i % padding.value_bytes];
    });
}

enum class Combine { add, max, min };

template <class T, Combine how> T combine(T held, T value)
{
    if constexpr (how == Combine::max)
        return held < value ? value : held;
    else if constexpr (how == Combine::min)
        return value < held ? value : held;
    else if constexpr (is_floating<T>)
        return held + value;
    else
        return static_cast<T>(int64_t{held} + value);
}

template <class T, Combine how>
void store_atomically(uint8_t *global, const uint8_t *local, size_t bytes)
{
    if (uintptr_t(global) % sizeof(T))
        fail(message("an atomic copy to %p: need a multiple of the element's %zu bytes",
                     static_cast<void *>(global), sizeof(T)));
    auto *words = reinterpret_cast<Bits<T> *>(global);
    for (size_t i = 0; i < bytes / sizeof(T); i++) {
        const T value = reinterpret_cast<const T *>(local)[i];
        Bits<T> held = __atomic_load_n(&words[i], __ATOMIC_RELAXED);
        while (!__atomic_compare_exchange_n(
            &words[i], &held, bit_cast<Bits<T>>(combine<T, how>(bit_cast<T>(held), value)), true,
            __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        }
    }
}

template <class T, Combine how> void set_atomic()
{
    static_assert(is_any<T, int8_t, int16_t, int32_t, half, bfloat16_t, float>,
                  "atomic copies take int8_t, int16_t, int32_t, half, bfloat16_t or float");
    block.atomic_store = store_atomically<T, how>;
}

} // namespace AscendC::ascendrt

namespace AscendC
{

template <class T>
void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, uint32_t count)
{
    ascendrt::copy(dst.view(), ascendrt::aligned_view(src, "src"), ascendrt::transfer_of<T>(count));
}

template <class T>
void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, uint32_t count)
{
    ascendrt::copy(ascendrt::aligned_view(dst, "dst"), src.view(), ascendrt::transfer_of<T>(count));
}

template <class T>
void DataCopy(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t count)
{
    ascendrt::copy(dst.view(), src.view(), ascendrt::transfer_of<T>(count));
}

template <class T>
void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyParams &params)
{
    ascendrt::copy(dst.view(), ascendrt::aligned_view(src, "src"), ascendrt::transfer_of(params));
}

template <class T>
void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyParams &params)
{
    ascendrt::copy(ascendrt::aligned_view(dst, "dst"), src.view(), ascendrt::transfer_of(params));
}

template <class T>
void DataCopy(const LocalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyParams &params)
{
    ascendrt::copy(dst.view(), src.view(), ascendrt::transfer_of(params));
}

template <class T>
void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                 const DataCopyExtParams &params)
{
    using namespace ascendrt;
    Transfer transfer = transfer_of<T>(params);
    transfer.dst_stride = transfer.bytes + params.dstStride;
    transfer.src_stride = round_up_to_block(transfer.bytes) + params.srcStride * data_block_bytes;
    copy(dst.view(), src.view(), transfer);
}

template <class T>
void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                 const DataCopyExtParams &params, const DataCopyPadExtParams<T> &pad)
{
    using namespace ascendrt;
    Transfer transfer = transfer_of<T>(params);
    transfer.src_stride = transfer.bytes + params.srcStride;
    /* With no padding asked for, the run's first element fills its last data block. */
    Padding padding{pad.leftPadding * sizeof(T), pad.rightPadding * sizeof(T), nullptr, sizeof(T)};
    if (pad.leftPadding || pad.rightPadding) {
        if (pad.isPad && sizeof(T) == 8 && bit_cast<Bits<T>>(pad.paddingValue) != 0)
            fail(message("DataCopyPad: paddingValue must be 0 for a type of 8 bytes"));
        padding.value = pad.isPad ? (const uint8_t *)&pad.paddingValue : block.pad_value;
        if (!pad.isPad) padding.value_bytes = block.pad_value_bytes;
    }
    copy_padded(dst.view(), src.view(), transfer, params.dstStride * data_block_bytes, padding);
}

template <class T, TPosition = TPosition::MAX> void SetPadValue(T value)
{
    static_assert(sizeof value <= sizeof ascendrt::block.pad_value);
    std::memcpy(ascendrt::block.pad_value, &value, sizeof value);
    ascendrt::block.pad_value_bytes = sizeof value;
}

template <class T> void SetAtomicAdd()
{
    ascendrt::set_atomic<T, ascendrt::Combine::add>();
}

template <class T> void SetAtomicMax()
{
    ascendrt::set_atomic<T, ascendrt::Combine::max>();
}

template <class T> void SetAtomicMin()
{
    ascendrt::set_atomic<T, ascendrt::Combine::min>();
}

inline void DisableDmaAtomic()
{
    ascendrt::block.atomic_store = nullptr;
}

inline void SetAtomicNone()
{
    DisableDmaAtomic();
}

} // namespace AscendC

#endif
