// data = data * line[0] + line[1], with 64 elements for each block.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void scale(__gm__ float *data, __gm__ float *line)
{
    constexpr uint32_t BLOCK_LENGTH = 64;
    GlobalTensor<float> share;
    share.SetGlobalBuffer(data + BLOCK_LENGTH * GetBlockIdx(), BLOCK_LENGTH);
    LocalMemAllocator<> allocator;
    LocalTensor<float> tile = allocator.Alloc<float, BLOCK_LENGTH>();

    DataCopy(tile, share, BLOCK_LENGTH);
    PipeBarrier<PIPE_ALL>();
    Muls(tile, tile, line[0], BLOCK_LENGTH);
    PipeBarrier<PIPE_V>();
    Adds(tile, tile, line[1], BLOCK_LENGTH);
    PipeBarrier<PIPE_ALL>();
    DataCopy(share, tile, BLOCK_LENGTH);
}
