/* A kernel that uses raw pointers. */
#include "ascendrt.h"

typedef struct nested {
    uint32_t count;
    struct {
        float *to;
    } inner;
} nested;

static void write_ones(const void *args, uint32_t block, uint32_t blocks)
{
    const nested *given = args;
    for (uint32_t i = block; i < given->count; i += blocks) given->inner.to[i] = 1;
}

aclError launch_write_ones(aclrtStream stream, float *to, uint32_t count, int with_span)
{
    const nested args = {count, {to}};
    const ascendrtSpan span = {"to", to, count * sizeof *to, ASCENDRT_ACCESS_WRITE};
    return ascendrtLaunchKernel("write_ones", write_ones, 3, stream, &args, sizeof args, &span,
                                (size_t)with_span);
}
