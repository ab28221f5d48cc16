/* Synchronization within a block and between blocks.
 *
 * A block runs in program order, which satisfies every barrier between its units. What is left to
 * do for those is to notice a use that would hang the core. */
#ifndef ASCENDRT_ASCENDC_SYNC_H
#define ASCENDRT_ASCENDC_SYNC_H

#include "language.h"
#include "tensor.h"

/* clang-format off */
#define ASCENDRT_HARD_EVENTS(EACH)                                                              \
    EACH(MTE2_MTE1) EACH(MTE1_MTE2) EACH(MTE1_M) EACH(M_MTE1) EACH(MTE2_V) EACH(V_MTE2)         \
    EACH(MTE3_V) EACH(V_MTE3) EACH(M_V) EACH(V_M) EACH(V_V) EACH(MTE3_MTE1) EACH(MTE1_MTE3)     \
    EACH(MTE1_V) EACH(MTE2_M) EACH(M_MTE2) EACH(V_MTE1) EACH(M_FIX) EACH(FIX_M)                 \
    EACH(MTE3_MTE2) EACH(MTE2_MTE3) EACH(S_V) EACH(V_S) EACH(S_MTE2) EACH(MTE2_S) EACH(S_MTE3)  \
    EACH(MTE3_S)
/* clang-format on */

namespace AscendC
{

#define ASCENDRT_ENUMERATOR(name) name,
enum class HardEvent : uint8_t { ASCENDRT_HARD_EVENTS(ASCENDRT_ENUMERATOR) MAX };
#undef ASCENDRT_ENUMERATOR

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };
enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

using TEventID = int8_t;

} // namespace AscendC

namespace AscendC::ascendrt
{

static_assert(size_t(AscendC::HardEvent::MAX) < hard_event_kinds);

inline const char *name_of(AscendC::HardEvent event)
{
#define ASCENDRT_NAME(name) #name,
    static const char *const names[] = {ASCENDRT_HARD_EVENTS(ASCENDRT_NAME) "MAX"};
#undef ASCENDRT_NAME
    return names[size_t(event)];
}

inline uint8_t event_bit(const char *call, AscendC::HardEvent event, int32_t id)
{
    if (id < 0 || id > 7) fail(message("%s<%s>: id is %d, need 0 to 7", call, name_of(event), id));
    return static_cast<uint8_t>(1U << id);
}

} // namespace AscendC::ascendrt

namespace AscendC
{

template <pipe_t pipe> void PipeBarrier()
{
    static_assert(pipe != PIPE_S, "PipeBarrier does not take PIPE_S");
}

template <HardEvent event> void SetFlag(int32_t id)
{
    using namespace ascendrt;
    const uint8_t bit = event_bit("SetFlag", event, id);
    if (block.flags[size_t(event)] & bit)
        fail(message("SetFlag<%s>(%d): the flag is already set, with no WaitFlag since",
                     name_of(event), id));
    block.flags[size_t(event)] |= bit;
}

template <HardEvent event> void WaitFlag(int32_t id)
{
    using namespace ascendrt;
    const uint8_t bit = event_bit("WaitFlag", event, id);
    if (!(block.flags[size_t(event)] & bit))
        fail(message("WaitFlag<%s>(%d): no SetFlag came before it, so the core would hang",
                     name_of(event), id));
    block.flags[size_t(event)] ^= bit;
}

template <bool isAIVOnly = true> void SyncAll()
{
    ascendrt_block_barrier(0);
}

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t> &gmWorkspace, const LocalTensor<int32_t> &ubWorkspace,
             int32_t usedCores = 0)
{
    using namespace ascendrt;
    if (usedCores < 0) fail(message("SyncAll: usedCores is %d, need 0 or more", usedCores));
    const int64_t blocks = usedCores ? usedCores : block.count;
    ascendrt_block_barrier(static_cast<uint32_t>(blocks));
    const size_t bytes = static_cast<size_t>(blocks) * data_block_bytes;
    access_global("SyncAll", "gmWorkspace", ASCENDRT_ACCESS_READ, gmWorkspace.view(), {bytes});
    access_local("SyncAll", "ubWorkspace", ubWorkspace.view(), bytes);
}

template <class T> std::remove_cv_t<T> ReadGmByPassDCache(T *address)
{
    using namespace ascendrt;
    look_to_other_blocks();
    access_global("ReadGmByPassDCache", "", ASCENDRT_ACCESS_READ, {(uint8_t *)address},
                  {sizeof(T)});
    return bit_cast<std::remove_cv_t<T>>(__atomic_load_n((Bits<T> *)address, __ATOMIC_SEQ_CST));
}

template <class T> void WriteGmByPassDCache(T *address, ascendrt::Given<std::remove_cv_t<T>> value)
{
    using namespace ascendrt;
    access_global("WriteGmByPassDCache", "", ASCENDRT_ACCESS_WRITE, {(uint8_t *)address},
                  {sizeof(T)});
    __atomic_store_n((Bits<T> *)address, bit_cast<Bits<T>>(value), __ATOMIC_SEQ_CST);
}

template <MemDsbT> void DataSyncBarrier()
{
    ascendrt::look_to_other_blocks();
}

template <class T, CacheLine, DcciDst = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const GlobalTensor<T> &)
{
    ascendrt::look_to_other_blocks();
}

/* Hints that let consecutive kernels overlap. Here they never do. */
inline void SetNextTaskStart() {}
template <bool = false> void WaitPreTaskEnd() {}

[[noreturn]] inline void Trap()
{
    ascendrt::trap("Trap()");
}

} // namespace AscendC

#endif
