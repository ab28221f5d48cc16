/* A user's kernel, for bench_checker.py. */
#include "ascendrt.h"

typedef struct negate_args {
    float *x;
    size_t count;
} negate_args;

static void negate(const void *args, uint32_t block, uint32_t blocks)
{
    const negate_args all = *(const negate_args *)args;
    const size_t end = all.count * (block + 1) / blocks;
    for (size_t i = all.count * block / blocks; i < end; i++) all.x[i] = -all.x[i];
}

aclError launch_negate(float *x, size_t count, aclrtStream stream)
{
    const negate_args args = {x, count};
    const ascendrtSpan span = {"x", x, count * sizeof *x, ASCENDRT_ACCESS_READ_WRITE};
    return ascendrtLaunchKernel("negate", negate, 8, stream, &args, sizeof args, &span, 1);
}
