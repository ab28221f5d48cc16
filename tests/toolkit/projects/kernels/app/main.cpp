#include <dlfcn.h>

#include "../kernel_func/tiling.h"
#include "acl/acl.h"
#include "aclrtlaunch_named.h"
#include "aclrtlaunch_report.h"
#include "aclrtlaunch_scaled.h"

void LaunchFromTheKernelsFile(void *stream);

int main()
{
    aclrtStream stream;
    if (aclrtSetDevice(0) || aclrtCreateStream(&stream)) return 1;
    if (dlsym(RTLD_DEFAULT, "HostFunction")) return 2;

    LaunchFromTheKernelsFile(stream);
    Tiling tiling{7};
    ACLRT_LAUNCH_KERNEL(report)(1, stream, reinterpret_cast<void *>(0x10), &tiling, -8);
    tiling = {};
    aclrtlaunch_scaled<int, 3>(1, stream, 6);
    if (aclrtlaunch_named(0, stream) != 107000 || aclrtlaunch_named(1, stream)) return 3;

    aclrtBinHandle binary;
    aclrtFuncHandle named;
    aclrtArgsHandle args;
    return aclrtBinaryLoadFromFile("./out/fatbin/ops_kernels/ops_kernels.o", nullptr, &binary) ||
           aclrtBinaryGetFunction(binary, "named", &named) || aclrtKernelArgsInit(named, &args) ||
           aclrtLaunchKernelWithConfig(named, 1, stream, nullptr, args, nullptr) ||
           aclrtSynchronizeStream(stream) || aclrtDestroyStream(stream);
}
