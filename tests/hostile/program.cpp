// A program that uses each kind of thing that a memory tool could trip over, and frees it all.
// With an argument it overruns a host buffer in a copy, which the tool should still see.
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#include "aclnnop/aclnn_mul.h"
#include "ascendrt.h"
#include "cann_ops_blas.h"

#define EXPECT(call, status)                                          \
    if ((call) != (status)) {                                         \
        std::printf("line %d: %s\n", __LINE__, aclGetRecentErrMsg()); \
        std::exit(1);                                                 \
    }
#define OK(call) EXPECT(call, 0)

constexpr int64_t count = 530001;
constexpr size_t size = count * sizeof(float);

static void add_one(const void *args, uint32_t block, uint32_t blocks)
{
    float *values = *static_cast<float *const *>(args);
    for (int64_t i = count * block / blocks; i < count * (block + 1) / blocks; i++) values[i] += 1;
}

static void trap(const void *, uint32_t, uint32_t)
{
    std::abort();
}

static void square(float *values, aclrtStream stream)
{
    aclTensor *tensor =
        aclCreateTensor(&count, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &count, 1, values);
    aclOpExecutor *executor;
    int64_t *shape;
    uint64_t workspace, rank;
    OK(aclGetViewShape(tensor, &shape, &rank));
    delete[] shape;
    OK(aclnnInplaceMulGetWorkspaceSize(tensor, tensor, &workspace, &executor));
    OK(aclnnInplaceMul(nullptr, workspace, executor, stream));
    OK(aclDestroyTensor(tensor));
}

int main(int argc, char **)
{
    std::vector<float> input(count - (argc > 1), 2);
    const float three = 3;
    aclrtStream stream;
    aclblasHandle_t blas = nullptr;
    float *device, *pinned;
    OK(aclInit(nullptr));
    OK(aclrtSetDevice(0));
    OK(aclrtCreateStream(&stream));
    OK(aclblasCreate(&blas));
    OK(aclblasSetStream(blas, stream));
    OK(aclrtMalloc(reinterpret_cast<void **>(&device), size, ACL_MEM_MALLOC_HUGE_FIRST));
    OK(aclrtMallocHost(reinterpret_cast<void **>(&pinned), size));

    OK(aclrtMemcpy(device, size, input.data(), size, ACL_MEMCPY_HOST_TO_DEVICE));
    OK(aclblasSscal(blas, count, &three, device, 1));
    OK(ascendrtLaunchKernel("add_one", add_one, 4, stream, &device, sizeof device, nullptr, 0));
    square(device, stream);
    OK(aclrtMemcpyAsync(pinned, size, device, size, ACL_MEMCPY_DEVICE_TO_HOST, stream));
    OK(aclrtLaunchHostFunc(
        stream, [](void *values) { std::printf("%g\n", static_cast<float *>(values)[count / 2]); },
        pinned));
    OK(aclrtSynchronizeStream(stream));

    OK(ascendrtLaunchKernel("trap", trap, 1, stream, nullptr, 0, nullptr, 0));
    EXPECT(aclrtSynchronizeStream(stream), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
    std::thread([] { EXPECT(aclrtSynchronizeDevice(), ACL_ERROR_RT_CONTEXT_NULL); }).join();

    OK(aclrtFreeHost(pinned));
    OK(aclrtFree(device));
    OK(aclblasDestroy(blas));
    OK(aclrtDestroyStream(stream));
    OK(aclrtResetDevice(0));
    OK(aclFinalize());
}
