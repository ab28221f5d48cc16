#include "kernel_operator.h"

extern "C" __global__ __aicore__ void Increment(__gm__ uint32_t *counter)
{
    *counter += 1;
}

extern "C" __global__ __aicore__ void Fault()
{
    asm("trap");
}

void QueueIncrementFaultIncrement(void *stream, void *counter)
{
    Increment<<<1, nullptr, stream>>>(counter);
    Fault<<<1, nullptr, stream>>>();
    Increment<<<1, nullptr, stream>>>(counter);
}
