/* result = a + alpha * b, by a kernel of our own.
 *
 *     ascendrt cc examples/vector_add.c -o vector_add && ./vector_add
 */
#include <stdio.h>

#include "acl/acl.h"
#include "ascendrt.h"

enum { COUNT = 100000, BYTES = COUNT * sizeof(float), BLOCKS = 8 };

typedef struct vector_add_args {
    float *a, *b, *result;
    float alpha;
} vector_add_args;

static void vector_add(const void *data, uint32_t block, uint32_t blocks)
{
    const vector_add_args *args = data;
    const size_t end = (size_t)COUNT * (block + 1) / blocks;
    for (size_t i = (size_t)COUNT * block / blocks; i < end; i++)
        args->result[i] = args->a[i] + args->alpha * args->b[i];
}

static int failures;

static int succeeded(const char *call, aclError status)
{
    if (status == ACL_SUCCESS) return 1;
    const char *message = aclGetRecentErrMsg();
    fprintf(stderr, "%s gave %d: %s\n", call, status, message ? message : "");
    failures++;
    return 0;
}

#define OK(function, ...) succeeded(#function, function(__VA_ARGS__))

static int allocate(float **vector)
{
    return OK(aclrtMalloc, (void **)vector, BYTES, ACL_MEM_MALLOC_HUGE_FIRST);
}

static int upload(float **vector, const float *values)
{
    return allocate(vector) &&
           OK(aclrtMemcpy, *vector, BYTES, values, BYTES, ACL_MEMCPY_HOST_TO_DEVICE);
}

static int launch_and_wait(const vector_add_args *args, aclrtStream stream)
{
    /* Spans are optional. They let the runtime and the checker see what the kernel touches. */
    const ascendrtSpan spans[] = {
        {"a", args->a, BYTES, ASCENDRT_ACCESS_READ},
        {"b", args->b, BYTES, ASCENDRT_ACCESS_READ},
        {"result", args->result, BYTES, ASCENDRT_ACCESS_WRITE},
    };
    return OK(ascendrtLaunchKernel, "vector_add", vector_add, BLOCKS, stream, args, sizeof *args,
              spans, sizeof spans / sizeof *spans) &&
           OK(aclrtSynchronizeStream, stream);
}

static void add_on_device(const float *a, float alpha, const float *b, float *result)
{
    aclrtStream stream;
    if (!OK(aclrtCreateStream, &stream)) return;
    vector_add_args args = {.alpha = alpha};
    if (upload(&args.a, a) && upload(&args.b, b) && allocate(&args.result) &&
        launch_and_wait(&args, stream))
        OK(aclrtMemcpy, result, BYTES, args.result, BYTES, ACL_MEMCPY_DEVICE_TO_HOST);

    /* Destroying a stream waits for its work, so the memory is free to go after that. */
    OK(aclrtDestroyStream, stream);
    if (args.result) OK(aclrtFree, args.result);
    if (args.b) OK(aclrtFree, args.b);
    if (args.a) OK(aclrtFree, args.a);
}

int main(void)
{
    static float a[COUNT], b[COUNT], result[COUNT];
    const float alpha = 0.5F;
    for (int i = 0; i < COUNT; i++) {
        a[i] = (float)i;
        b[i] = (float)(i % 7);
    }

    if (!OK(aclInit, NULL)) return 1;
    if (OK(aclrtSetDevice, 0)) {
        add_on_device(a, alpha, b, result);
        OK(aclrtResetDeviceForce, 0);
    }
    succeeded("aclFinalize", aclFinalize());
    if (failures) return 1;

    int right = 0;
    for (int i = 0; i < COUNT; i++) right += result[i] == a[i] + alpha * b[i];
    printf("%d of %d sums are right.\n", right, COUNT);
    return right != COUNT;
}
