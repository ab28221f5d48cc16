/* What the vendor's compiler knows with no include. The driver puts it before every kernel source.
 */
#ifndef ASCENDRT_ASCENDC_LANGUAGE_H
#define ASCENDRT_ASCENDC_LANGUAGE_H

#if __cplusplus < 201703L
#error "Ascend C is C++17: compile with -std=c++17 or later"
#endif

#include "block.h"
#include "half.h"
#include "launch.h"
#include "print.h"

/* The driver finds kernels and device code by these marks, and then removes them. */
#ifdef ASCENDRT_CC
#define __global__ __ascendrt_kernel__
#define __aicore__ __ascendrt_device__
#else
#define __global__
#define __aicore__
#endif

#define __vector__ __aicore__
#define __cube__ _Pragma("GCC error \"ascendrt runs vector kernels only, not cube or mixed ones\"")
#define __mix__(cubes, vectors) ASCENDRT_WITH_CUBES_##cubes
#define ASCENDRT_WITH_CUBES_0 __vector__
#define ASCENDRT_WITH_CUBES_1 __cube__
#define __schedmode__(mode)
#define __host__
#define __gm__
#define __ubuf__

#define GM_ADDR __gm__ uint8_t *
#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define KERNEL_TASK_TYPE_DEFAULT(type)

static thread_local const int64_t &block_idx = AscendC::ascendrt::block.index;
static thread_local const int64_t &block_num = AscendC::ascendrt::block.count;

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_FIX, PIPE_ALL };

enum event_t : int32_t {
    EVENT_ID0,
    EVENT_ID1,
    EVENT_ID2,
    EVENT_ID3,
    EVENT_ID4,
    EVENT_ID5,
    EVENT_ID6,
    EVENT_ID7,
};

enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

inline void dcci(const volatile void *, cache_line_t, dcci_dst_t = CACHELINE_ALL)
{
    AscendC::ascendrt::look_to_other_blocks();
}

#endif
