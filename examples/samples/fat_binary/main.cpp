// Loads the kernel at run time, and passes it host data through a placeholder.
#include <cstring>
#include <numeric>

#include "../utils.h"

static int Run(aclrtStream stream)
{
    aclrtBinHandle binary;
    aclrtFuncHandle scale;
    CHECK_ERROR(aclrtBinaryLoadFromFile("./out/fatbin/scale/scale.o", nullptr, &binary));
    CHECK_ERROR(aclrtBinaryGetFunction(binary, "scale", &scale));

    const uint32_t blocks = 4;
    std::vector<float> values(blocks * 64);
    std::iota(values.begin(), values.end(), 0.0F);
    void *data;
    CHECK_ERROR(Upload(values, &data));

    const float line[] = {3, 0.25};
    aclrtArgsHandle args;
    aclrtParamHandle parameter;
    void *buffer;
    CHECK_ERROR(aclrtKernelArgsInit(scale, &args));
    CHECK_ERROR(aclrtKernelArgsAppend(args, &data, sizeof data, &parameter));
    CHECK_ERROR(aclrtKernelArgsAppendPlaceHolder(args, &parameter));
    CHECK_ERROR(aclrtKernelArgsGetPlaceHolderBuffer(args, parameter, sizeof line, &buffer));
    memcpy(buffer, line, sizeof line);
    CHECK_ERROR(aclrtKernelArgsFinalize(args));

    CHECK_ERROR(aclrtLaunchKernelWithConfig(scale, blocks, stream, nullptr, args, nullptr));
    CHECK_ERROR(aclrtSynchronizeStream(stream));
    CHECK_ERROR(Download(data, values));

    CHECK_ERROR(aclrtFree(data));
    CHECK_ERROR(aclrtBinaryUnLoad(binary));
    return Verify(values, [](size_t i) { return 3 * i + 0.25F; });
}

int main()
{
    return RunOnDevice(Run);
}
