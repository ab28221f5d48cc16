/* The checks on every access. What hardware faults on fails the kernel; what it lets pass goes to
 * the checker. `call` and `operand` name the access in messages. */
#ifndef ASCENDRT_ASCENDC_MEMORY_H
#define ASCENDRT_ASCENDC_MEMORY_H

#include "block.h"

namespace AscendC::ascendrt
{

constexpr size_t round_up_to_block(size_t bytes)
{
    return (bytes + data_block_bytes - 1) / data_block_bytes * data_block_bytes;
}

/* The bytes of a LocalTensor. */
struct LocalView {
    uint32_t address = 0; /* within the Unified Buffer */
    uint32_t bytes = 0;
    int16_t buffer = -1; /* which of the pipe's buffers, if it came from a queue */
    bool is_bound = false;
};

/* The bytes of a GlobalTensor. */
struct GlobalView {
    static constexpr size_t unknown = SIZE_MAX;

    uint8_t *address = nullptr;
    size_t bytes = unknown;
};

/* `count` runs of `bytes`, one every `stride` bytes; the first is `offset` into its tensor. */
struct Runs {
    size_t bytes, stride = 0, count = 1, offset = 0;

    size_t extent() const { return (count - 1) * stride + bytes; }
};

__attribute__((cold)) inline void report_leaving_tensor(const char *call, const char *operand,
                                                        size_t end, size_t tensor_bytes)
{
    ascendrt_block_out_of_bounds(message("%s reaches byte %zu of %s, a tensor of %zu bytes", call,
                                         end, operand, tensor_bytes)
                                     .text,
                                 "lower the count or the offset, or make the tensor larger");
}

__attribute__((cold, noinline)) inline void
judge_local(const char *call, const char *operand, LocalView view, size_t bytes, size_t alignment)
{
    if (!view.is_bound) fail(message("%s: %s is a LocalTensor with no buffer", call, operand));
    if (view.address % alignment)
        fail(message("%s: %s is at byte %u of the Unified Buffer, need a multiple of %zu", call,
                     operand, view.address, alignment));
    if (view.address + bytes > block.core.unified_buffer_size)
        fail(message("%s: %s reaches byte %zu of the Unified Buffer, which has %zu", call, operand,
                     view.address + bytes, block.core.unified_buffer_size));
    if (checking()) report_leaving_tensor(call, operand, bytes, view.bytes);
}

/* Where to find the first `bytes` of a LocalTensor. */
inline uint8_t *access_local(const char *call, const char *operand, LocalView view, size_t bytes,
                             size_t alignment = data_block_bytes)
{
    if (bytes > view.bytes || view.address % alignment ||
        view.address + bytes > block.core.unified_buffer_size)
        judge_local(call, operand, view, bytes, alignment);
    return static_cast<uint8_t *>(block.core.unified_buffer) + view.address;
}

/* For an element that is handed out by reference, which may be read or written. */
inline constexpr auto unknown_access = static_cast<ascendrtAccess>(0);

__attribute__((noinline)) inline void announce_global(const char *call, ascendrtAccess access,
                                                      const uint8_t *address, const Runs &runs)
{
    if (!in_kernel()) fail(message("%s was called by the host", call));
    constexpr size_t capacity = std::extent_v<decltype(block.known_memory)>;
    block.known_memory[block.ranges_learnt++ % capacity] =
        ascendrt_block_access(call, access, address, runs.bytes, runs.stride, runs.count);
}

/* Where to find the first run of a GlobalTensor. */
inline uint8_t *access_global(const char *call, const char *operand, ascendrtAccess access,
                              GlobalView view, const Runs &runs)
{
    const uintptr_t begin = reinterpret_cast<uintptr_t>(view.address) + runs.offset;
    auto *const address = reinterpret_cast<uint8_t *>(begin);
    for (const ascendrt_range &known : block.known_memory)
        if (begin >= known.begin && begin < known.end && runs.extent() <= known.end - begin)
            return address;
    announce_global(call, access, address, runs);
    if (checking() && view.bytes != GlobalView::unknown &&
        (runs.offset > view.bytes || runs.extent() > view.bytes - runs.offset))
        report_leaving_tensor(call, operand, runs.offset + runs.extent(), view.bytes);
    return address;
}

/* A result that hardware leaves to chance. Here it is that of one element after another. */
inline void check_overlap(const char *call, LocalView dst, size_t dst_bytes, LocalView src,
                          size_t src_bytes)
{
    if (!checking() || (dst.address == src.address && dst_bytes <= src_bytes)) return;
    if (dst.address < src.address + src_bytes && src.address < dst.address + dst_bytes)
        ascendrt_block_warn(message("%s: dst and a source overlap in part", call).text,
                            "make them the same tensor, or disjoint");
}

} // namespace AscendC::ascendrt

#endif
