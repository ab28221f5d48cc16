/* The code of a fat binary, with one kernel that stores 5. */
#include "ascendrt/block.h"

static void store(const void *args, uint32_t block, uint32_t blocks)
{
    (void)block, (void)blocks;
    **(float *const *)args = 5;
}

const ascendrt_binary_kernel ascendrt_kernel_store = {store, sizeof(float *)};
