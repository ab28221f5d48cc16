#include "tiled_add.h"

extern "C" __global__ __aicore__ void add_half(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t length)
{
    KernelAdd<half, 128> op(x, y, z, length);
    op.Process();
}
