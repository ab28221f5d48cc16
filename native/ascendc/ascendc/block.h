/* The state of the block that this thread is running, and how a block fails. */
#ifndef ASCENDRT_ASCENDC_BLOCK_H
#define ASCENDRT_ASCENDC_BLOCK_H

#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#include "ascendrt/block.h"

namespace AscendC
{
class TPipe;
}

/* What users do not name. It is nested so that `using namespace ascendrt` inside AscendC puts its
 * names ahead of a user's global ones, such as the `map` of `using namespace std`. */
namespace AscendC::ascendrt
{

inline constexpr size_t data_block_bytes = 32;
inline constexpr size_t repeat_bytes = 8 * data_block_bytes;
inline constexpr size_t hard_event_kinds = 32;

/* What the live TPipe has handed out. */
struct PipeState {
    AscendC::TPipe *owner;
    uint32_t bytes;
    uint8_t buffers;
    uint8_t queue_buffers[3];                  /* for each of the three vector positions */
    uint8_t reserved_events[hard_event_kinds]; /* one bit for each event number */
};

struct Block {
    int64_t index, count; /* count is 0 outside a kernel */
    ascendrt_core core;
    PipeState pipe;
    uint32_t pipe_resets;
    uint32_t allocator_bytes;        /* what LocalMemAllocator has handed out */
    uint8_t flags[hard_event_kinds]; /* one bit for each event number */
    void (*atomic_store)(uint8_t *global, const uint8_t *local, size_t bytes);
    uint8_t pad_value[8];
    size_t pad_value_bytes; /* 0 until SetPadValue */
    float last_sum;
    ascendrt_range known_memory[8]; /* global memory that needs no further announcing */
    uint32_t ranges_learnt;
    uint32_t looks;
    size_t line_bytes;
};

/* Visible, so that a kernel in one shared library may be launched from another. */
__attribute__((visibility("default"))) inline thread_local Block block;

/* Printed text waits here for its newline, so that the lines of different blocks do not mix. */
__attribute__((visibility("default"))) inline thread_local char block_line[4096];

inline bool in_kernel()
{
    return block.count != 0;
}

inline void flush_line()
{
    if (block.line_bytes == 0) return;
    std::fwrite(block_line, 1, block.line_bytes, stdout);
    block.line_bytes = 0;
    if (in_kernel()) std::fflush(stdout);
}

inline void enter_block(uint32_t index, uint32_t count)
{
    block = {};
    block.index = index;
    block.count = count;
    ascendrt_block_core(&block.core);
}

inline void leave_block()
{
    flush_line();
    block = {};
}

struct Message {
    char text[512];
};

__attribute__((cold, format(printf, 1, 2))) inline Message message(const char *format, ...)
{
    Message result;
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

/* A core exception: the host sees it at its next wait. */
[[noreturn]] __attribute__((cold)) inline void fail(const Message &cause)
{
    if (!in_kernel()) { /* the vendor's compiler refuses such a program, and no wait will follow */
        std::fprintf(stderr, "ascendrt: device code ran outside a launch: %s\n", cause.text);
        std::abort();
    }
    leave_block();
    ascendrt_block_fail(cause.text);
}

/* What the driver makes of asm("trap"). */
[[noreturn]] inline void trap(const char *spelling)
{
    fail(message("it executed %s", spelling));
}

inline bool checking()
{
    return block.core.checking != 0;
}

/* Orders memory. A block that keeps doing this is waiting for another, which may need a thread. */
inline void look_to_other_blocks()
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (++block.looks % 64 == 0 && in_kernel()) ascendrt_block_yield();
}

template <class T, class... Types> inline constexpr bool is_any = (std::is_same_v<T, Types> || ...);

/* A parameter of this type takes no part in deduction, so a literal of another type converts. */
template <class T> using Given = typename std::enable_if<true, T>::type;

} // namespace AscendC::ascendrt

#endif
