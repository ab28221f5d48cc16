/* The two ways to share out the Unified Buffer: TPipe and LocalMemAllocator. */
#ifndef ASCENDRT_ASCENDC_PIPE_H
#define ASCENDRT_ASCENDC_PIPE_H

#include "queue.h"
#include "sync.h"

namespace AscendC::ascendrt
{

/* The address of `bytes` more after the `used` ones. */
inline uint32_t take_unified_buffer(const char *call, uint32_t &used, size_t bytes)
{
    if (used + bytes > block.core.unified_buffer_size)
        fail(message("%s: %zu bytes on top of %u do not fit in the Unified Buffer, which has %zu",
                     call, bytes, used, block.core.unified_buffer_size));
    const uint32_t address = used;
    used += static_cast<uint32_t>(bytes);
    return address;
}

} // namespace AscendC::ascendrt

namespace AscendC
{

inline void InitSocState()
{
    ascendrt::block.atomic_store = nullptr;
}

/* Its state is the block's, since a block has only one at a time. */
class TPipe
{
public:
    TPipe()
    {
        using namespace ascendrt;
        if (block.pipe.owner) fail(message("TPipe: another one is live; Destroy that one first"));
        block.pipe.owner = this;
        InitSocState();
    }

    TPipe(const TPipe &) = delete;
    TPipe &operator=(const TPipe &) = delete;
    ~TPipe() { Destroy(); }

    template <TPosition position, int32_t depth, auto mask>
    bool InitBuffer(TQue<position, depth, mask> &que, uint8_t num, uint32_t bytes)
    {
        using namespace ascendrt;
        que.queue_ = {};
        give<position>(que.queue_.buffers, num, bytes);
        uint8_t &used = block.pipe.queue_buffers[int(position) - int(TPosition::VECIN)];
        if (used + unsigned{num} > max_queue_buffers)
            fail(message("InitBuffer: %u queue buffers at one position, the limit is %u",
                         used + unsigned{num}, max_queue_buffers));
        used += num;
        return true;
    }

    template <TPosition position> bool InitBuffer(TBuf<position> &buf, uint32_t bytes)
    {
        give<position>(buf.buffers_, 1, bytes);
        return true;
    }

    void Reset()
    {
        if (ascendrt::block.pipe.owner == this) release_to(this);
    }

    void Destroy()
    {
        if (ascendrt::block.pipe.owner == this) release_to(nullptr);
    }

    static TEventID FetchEventID(HardEvent event)
    {
        using namespace ascendrt;
        const int id = __builtin_ctz(~unsigned{reserved(event)});
        if (id > 7)
            fail(
                message("all 8 ids of %s are reserved; ReleaseEventID is missing", name_of(event)));
        return static_cast<TEventID>(id);
    }

    template <HardEvent event> static TEventID FetchEventID() { return FetchEventID(event); }

    template <HardEvent event> static TEventID AllocEventID()
    {
        const TEventID id = FetchEventID(event);
        reserved(event) |= ascendrt::event_bit("AllocEventID", event, id);
        return id;
    }

    template <HardEvent event> static void ReleaseEventID(TEventID id)
    {
        reserved(event) &= ~ascendrt::event_bit("ReleaseEventID", event, id);
    }

private:
    static uint8_t &reserved(HardEvent event)
    {
        return ascendrt::block.pipe.reserved_events[size_t(event)];
    }

    static void release_to(TPipe *owner)
    {
        ascendrt::block.pipe = {};
        ascendrt::block.pipe.owner = owner;
        ascendrt::block.pipe_resets++;
    }

    template <TPosition position> void give(ascendrt::Buffers &to, uint8_t count, uint32_t bytes)
    {
        using namespace ascendrt;
        static_assert(is_vector_position(position),
                      "ascendrt has no cube memory: use VECIN, VECOUT or VECCALC");
        PipeState &pipe = block.pipe;
        if (pipe.owner != this) fail(message("InitBuffer: the TPipe has been destroyed"));
        if (pipe.buffers + unsigned{count} > max_pipe_buffers)
            fail(message("InitBuffer: %u buffers in all, the limit is %u",
                         pipe.buffers + unsigned{count}, max_pipe_buffers));
        const size_t each = round_up_to_block(bytes);
        const uint32_t address = take_unified_buffer("InitBuffer", pipe.bytes, count * each);
        to.assign(address, static_cast<uint32_t>(each), pipe.buffers, count);
        pipe.buffers += count;
    }
};

/* Sizes are not rounded up, so a ragged one misaligns the next tensor. */
template <Hardware hardware = Hardware::UB> class LocalMemAllocator
{
public:
    template <class T> LocalTensor<T> Alloc(uint32_t count)
    {
        return Alloc<TPosition::VECCALC, T>(count);
    }

    template <class T, uint32_t count> LocalTensor<T> Alloc() { return Alloc<T>(count); }

    template <TPosition position, class T, uint32_t count> LocalTensor<T> Alloc()
    {
        return Alloc<position, T>(count);
    }

    template <TPosition position, class T> LocalTensor<T> Alloc(uint32_t count)
    {
        using namespace ascendrt;
        static_assert(hardware == Hardware::UB && is_vector_position(position),
                      "ascendrt has no cube memory: use Hardware::UB");
        const uint32_t address = take_unified_buffer("Alloc", used_, bytes_of<T>(count));
        block.allocator_bytes = used_;
        return {position, address, count};
    }

    uint32_t GetCurAddr() const { return used_; }

private:
    uint32_t used_ = 0;
};

} // namespace AscendC

inline AscendC::TPipe *GetTPipePtr()
{
    return AscendC::ascendrt::block.pipe.owner;
}

namespace AscendC
{
using ::GetTPipePtr;
}

#endif
