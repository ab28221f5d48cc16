// What the samples share.
#ifndef UTILS_H
#define UTILS_H

#include <cstdio>
#include <vector>

#include "acl/acl.h"

#define CHECK_ERROR(call)                                                       \
    do {                                                                        \
        const aclError status = (call);                                         \
        if (status != ACL_SUCCESS) {                                            \
            const char *why = aclGetRecentErrMsg();                             \
            fprintf(stderr, "%s gave %d\n%s\n", #call, status, why ? why : ""); \
            return 1;                                                           \
        }                                                                       \
    } while (0)

template <class T> aclError Upload(const std::vector<T> &host, void **device)
{
    const size_t size = host.size() * sizeof(T);
    const aclError status = aclrtMalloc(device, size, ACL_MEM_MALLOC_HUGE_FIRST);
    if (status != ACL_SUCCESS) return status;
    return aclrtMemcpy(*device, size, host.data(), size, ACL_MEMCPY_HOST_TO_DEVICE);
}

template <class T> aclError Download(const void *device, std::vector<T> &host)
{
    const size_t size = host.size() * sizeof(T);
    return aclrtMemcpy(host.data(), size, device, size, ACL_MEMCPY_DEVICE_TO_HOST);
}

// Calls `body` with a stream of device 0. The result is the program's exit status.
inline int RunOnDevice(int (*body)(aclrtStream))
{
    aclrtStream stream = nullptr;
    CHECK_ERROR(aclInit(nullptr));
    CHECK_ERROR(aclrtSetDevice(0));
    CHECK_ERROR(aclrtCreateStream(&stream));
    const int result = body(stream);
    CHECK_ERROR(aclrtDestroyStreamForce(stream));
    CHECK_ERROR(aclrtResetDeviceForce(0));
    CHECK_ERROR(aclFinalize());
    return result;
}

// Prints how many elements are `expected(i)`, and returns 0 if all are.
template <class T, class Expected> int Verify(const std::vector<T> &result, Expected expected)
{
    size_t right = 0;
    for (size_t i = 0; i < result.size(); i++) right += result[i] == expected(i);
    printf("%zu of %zu results are right.\n", right, result.size());
    return right != result.size();
}

#endif
