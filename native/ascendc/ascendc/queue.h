/* TQue and TBuf, which hold the buffers that a TPipe gives them. */
#ifndef ASCENDRT_ASCENDC_QUEUE_H
#define ASCENDRT_ASCENDC_QUEUE_H

#include "tensor.h"

namespace AscendC::ascendrt
{

inline constexpr unsigned max_pipe_buffers = 64;
inline constexpr unsigned max_queue_buffers = 8; /* of all the queues at one position */

/* Equal buffers, one after another. */
class Buffers
{
public:
    void assign(uint32_t address, uint32_t bytes, uint8_t first, uint8_t count)
    {
        first_ = {address, bytes, first, true};
        count_ = count;
        pipe_resets_ = block.pipe_resets;
    }

    void require(const char *call) const
    {
        if (!first_.is_bound) fail(message("%s: InitBuffer has not been called for it", call));
        if (pipe_resets_ != block.pipe_resets)
            fail(message("%s: its TPipe was reset or destroyed after InitBuffer", call));
    }

    unsigned count() const { return count_; }

    LocalView operator[](unsigned index) const
    {
        return {first_.address + index * first_.bytes, first_.bytes,
                static_cast<int16_t>(first_.buffer + index), true};
    }

    unsigned index_of(const char *call, LocalView view) const
    {
        require(call);
        const auto index = static_cast<unsigned>(view.buffer - first_.buffer);
        if (index >= count_) fail(message("%s: the tensor did not come from this queue", call));
        return index;
    }

private:
    LocalView first_;
    uint32_t pipe_resets_ = 0;
    uint8_t count_ = 0;
};

/* Each buffer is idle, held by the kernel, or waiting between EnQue and DeQue. */
class Queue
{
public:
    Buffers buffers;

    LocalView allocate()
    {
        buffers.require("AllocTensor");
        for (unsigned tries = 0; tries < buffers.count(); tries++) {
            const unsigned index = turn_;
            turn_ = index + 1 < buffers.count() ? index + 1 : 0;
            if (states_[index] == idle) {
                states_[index] = held;
                return buffers[index];
            }
        }
        fail(message("AllocTensor: all %u buffers of the queue are in use; FreeTensor is missing",
                     buffers.count()));
    }

    bool enqueue(LocalView view, int32_t depth)
    {
        const unsigned index = held_index("EnQue", view);
        if (waiting_count() >= depth) {
            if (checking())
                ascendrt_block_warn(
                    message("EnQue: the queue's depth of %d is used up, so nothing is queued",
                            depth)
                        .text,
                    "call DeQue first, or raise the depth of the TQue");
            return false;
        }
        states_[index] = waiting;
        order_[enqueued_++ % max_queue_buffers] = static_cast<uint8_t>(index);
        return true;
    }

    LocalView dequeue()
    {
        buffers.require("DeQue");
        if (waiting_count() == 0) fail(message("DeQue: the queue is empty; EnQue is missing"));
        const unsigned index = order_[dequeued_++ % max_queue_buffers];
        states_[index] = held;
        return buffers[index];
    }

    void release(LocalView view) { states_[held_index("FreeTensor", view)] = idle; }

    int32_t waiting_count() const { return static_cast<int32_t>(enqueued_ - dequeued_); }

    bool has_idle_buffer() const { return std::memchr(states_, idle, buffers.count()) != nullptr; }

private:
    enum State : uint8_t { idle, held, waiting };

    unsigned held_index(const char *call, LocalView view) const
    {
        const unsigned index = buffers.index_of(call, view);
        if (states_[index] == idle) fail(message("%s: the tensor has already been freed", call));
        if (states_[index] == waiting)
            fail(message("%s: the tensor is still in the queue; DeQue is missing", call));
        return index;
    }

    State states_[max_queue_buffers] = {};
    uint8_t order_[max_queue_buffers] = {};
    uint32_t enqueued_ = 0, dequeued_ = 0;
    unsigned turn_ = 0; /* buffers take turns, as on hardware */
};

} // namespace AscendC::ascendrt

namespace AscendC
{

template <TPosition position, int32_t depth, auto mask = 0> class TQue
{
public:
    template <class T> LocalTensor<T> AllocTensor() { return LocalTensor<T>(queue_.allocate()); }

    template <class T> bool EnQue(const LocalTensor<T> &tensor)
    {
        static_assert(depth > 0, "ascendrt has no in-place queues, whose depth is 0");
        return queue_.enqueue(tensor.view(), depth);
    }

    template <class T> LocalTensor<T> DeQue() { return LocalTensor<T>(queue_.dequeue()); }
    template <class T> void FreeTensor(const LocalTensor<T> &tensor)
    {
        queue_.release(tensor.view());
    }

    bool VacantInQue() const { return queue_.waiting_count() < depth; }
    bool HasTensorInQue() const { return queue_.waiting_count() > 0; }
    int32_t GetTensorCountInQue() const { return queue_.waiting_count(); }
    bool HasIdleBuffer() const { return queue_.has_idle_buffer(); }

private:
    friend class TPipe;
    ascendrt::Queue queue_;
};

template <TPosition position = TPosition::LCM> class TBuf
{
public:
    template <class T> LocalTensor<T> Get() const
    {
        buffers_.require("TBuf::Get");
        return LocalTensor<T>(buffers_[0]);
    }

    template <class T> LocalTensor<T> Get(uint32_t count) const
    {
        return GetWithOffset<T>(count, 0);
    }

    /* The tensor ends with the buffer at the latest, so the checker sees an access beyond it. */
    template <class T> LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byteOffset) const
    {
        LocalTensor<T> tensor(Get<uint8_t>()[byteOffset].view());
        if (count < tensor.GetSize()) tensor.SetSize(count);
        return tensor;
    }

private:
    friend class TPipe;
    ascendrt::Buffers buffers_;
};

} // namespace AscendC

#endif
