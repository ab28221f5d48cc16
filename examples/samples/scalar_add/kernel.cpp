// Plain C++ on device pointers: each block adds every block_num-th pair.
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void VectorAdd(__gm__ float *x, __gm__ float *y, __gm__ float *z,
                                                uint32_t count)
{
    for (int64_t i = block_idx; i < count; i += block_num) z[i] = x[i] + y[i];
}

// A launch is an expression, and its value is the status of queueing the kernel.
int32_t LaunchVectorAdd(uint32_t blocks, void *stream, void *x, void *y, void *z, uint32_t count)
{
    return static_cast<int32_t>(VectorAdd<<<blocks, nullptr, stream>>>(x, y, z, count));
}
