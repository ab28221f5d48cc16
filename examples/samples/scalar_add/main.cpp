#include <numeric>

#include "../utils.h"

int32_t LaunchVectorAdd(uint32_t blocks, void *stream, void *x, void *y, void *z, uint32_t count);

static int Run(aclrtStream stream)
{
    const uint32_t count = 1000;
    std::vector<float> ramp(count), halves(count, 0.5F), sums(count);
    std::iota(ramp.begin(), ramp.end(), 0.0F);
    void *x, *y, *z;
    CHECK_ERROR(Upload(ramp, &x));
    CHECK_ERROR(Upload(halves, &y));
    CHECK_ERROR(Upload(sums, &z));

    printf("A launch of no blocks gives %d.\n", LaunchVectorAdd(0, stream, x, y, z, count));
    CHECK_ERROR(LaunchVectorAdd(4, stream, x, y, z, count));
    CHECK_ERROR(aclrtSynchronizeStream(stream));
    CHECK_ERROR(Download(z, sums));

    for (void *memory : {x, y, z}) CHECK_ERROR(aclrtFree(memory));
    return Verify(sums, [](size_t i) { return i + 0.5F; });
}

int main()
{
    return RunOnDevice(Run);
}
