// Ordinary C++ starts the kernel through the header that ascendc_library generates.
#include "../utils.h"
#include "aclrtlaunch_add_half.h"

static int Run(aclrtStream stream)
{
    const uint32_t blocks = 8, length = blocks * 2048;
    std::vector<aclFloat16> xs(length), ys(length), sums(length);
    for (uint32_t i = 0; i < length; i++) {
        xs[i] = aclFloatToFloat16(i % 1000);
        ys[i] = aclFloatToFloat16(i / 1000 * 0.5F);
    }
    void *x, *y, *z;
    CHECK_ERROR(Upload(xs, &x));
    CHECK_ERROR(Upload(ys, &y));
    CHECK_ERROR(Upload(sums, &z));

    CHECK_ERROR(ACLRT_LAUNCH_KERNEL(add_half)(blocks, stream, x, y, z, length));
    CHECK_ERROR(aclrtSynchronizeStream(stream));
    CHECK_ERROR(Download(z, sums));

    for (void *memory : {x, y, z}) CHECK_ERROR(aclrtFree(memory));
    return Verify(sums, [](size_t i) { return aclFloatToFloat16(i % 1000 + i / 1000 * 0.5F); });
}

int main()
{
    return RunOnDevice(Run);
}
