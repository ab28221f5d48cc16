/* Common mistakes, each with its correction: `mistakes NAME [fixed]`.
 * A comment "NAME: site" or "NAME: other" marks the line that the report must name. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ascendrt.h"
#include "cann_ops_blas.h"
#include "cann_ops_sparse.h"

enum { N = 1024, BYTES = N * sizeof(float) };
#define UP ACL_MEMCPY_HOST_TO_DEVICE
#define DOWN ACL_MEMCPY_DEVICE_TO_HOST

static bool fixed;
static aclrtStream one, two;
static aclblasHandle_t blas; /* on stream two */
static float *x, *y, *pinned;
static float host[N];
static volatile float sink;
static const float alpha = 2;

static float *zeros(size_t bytes)
{
    void *memory = NULL;
    aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemset(memory, bytes, 0, bytes);
    return memory;
}

static void rewritten_source(void)
{
    aclrtMemcpyAsync(x, BYTES, pinned, BYTES, UP, one); /* rewritten_source: site */
    if (fixed) aclrtSynchronizeStream(one);
    pinned[3] = 7;
}

static void early_read(void)
{
    aclrtMemcpyAsync(pinned, BYTES, x, BYTES, DOWN, one); /* early_read: other */
    if (fixed) aclrtSynchronizeStream(one);
    sink = pinned[0]; /* early_read: site */
}

static void missing_event(void)
{
    aclrtEvent event;
    aclrtCreateEvent(&event);
    aclrtMemcpyAsync(x, BYTES, pinned, BYTES, UP, one); /* missing_event: other */
    aclrtRecordEvent(event, one);
    if (fixed) aclrtStreamWaitEvent(two, event);
    aclblasSaxpy(blas, N, &alpha, x, 1, y, 1); /* missing_event: site */
    aclrtDestroyEvent(event);
}

static void early_copy(void)
{
    aclblasSaxpy(blas, N, &alpha, x, 1, y, 1); /* early_copy: other */
    if (fixed) aclrtSynchronizeStream(two);
    aclrtMemcpy(host, BYTES, y, BYTES, DOWN); /* early_copy: site */
}

static void early_free(void)
{
    aclsparseHandle_t sparse = NULL;
    aclsparseCreate(&sparse);
    aclsparseSetStream(sparse, one);
    size_t size = 0;
    aclsparseSgpsvInterleavedBatch_bufferSizeExt(sparse, 0, 8, x, x, x, x, x, y, 4, &size);
    void *work = zeros(size);
    aclsparseSgpsvInterleavedBatch(sparse, 0, 8, x, x, x, x, x, y, 4, work); /* early_free: other */
    if (fixed) aclrtSynchronizeStream(one);
    aclrtFree(work); /* early_free: site */
    aclsparseDestroy(sparse);
}

static void freed_argument(void)
{
    float *z = zeros(BYTES);
    if (!fixed) aclrtFree(z);                  /* freed_argument: other */
    aclblasSaxpy(blas, N, &alpha, z, 1, y, 1); /* freed_argument: site */
    aclrtSynchronizeStream(two);
    if (fixed) aclrtFree(z);
}

static void never_written(void)
{
    void *z;
    aclrtMalloc(&z, BYTES, ACL_MEM_MALLOC_HUGE_FIRST);
    if (fixed) aclrtMemset(z, BYTES, 0, BYTES);
    aclblasSaxpy(blas, N, &alpha, z, 1, y, 1); /* never_written: site */
    aclrtSynchronizeStream(two);
    aclrtFree(z);
}

static void sized_in_elements(void)
{
    float *z = zeros(fixed ? BYTES : N);
    aclblasSaxpy(blas, N, &alpha, z, 1, y, 1); /* sized_in_elements: site */
    aclrtSynchronizeStream(two);
    aclrtFree(z);
}

static void host_memcpy(void)
{
    volatile size_t bytes = BYTES;
    if (fixed)
        aclrtMemcpy(host, BYTES, x, BYTES, DOWN);
    else
        memcpy(host, x, bytes); /* host_memcpy: site */
    sink = host[0];
}

static void touch(const void *args, uint32_t block, uint32_t blocks)
{
    (*(float *const *)args)[block] = (float)blocks;
}

static void read_after_launch(void)
{
    ascendrtLaunchKernel("touch", touch, 4, one, &x, sizeof x, NULL, 0);
    aclrtSynchronizeStream(one);
    if (!fixed) sink = x[0]; /* read_after_launch: site */
}

static void own_handler(void)
{
    signal(SIGSEGV, _Exit);
    aclrtMemcpy(host, BYTES, x, BYTES, DOWN);
    sink = fixed ? host[0] : x[0]; /* own_handler: site */
}

static void double_free(void)
{
    float *z = zeros(BYTES);
    aclrtFree(z);             /* double_free: other */
    if (!fixed) aclrtFree(z); /* double_free: site */
}

static void forgotten(void)
{
    void *z;
    aclrtMalloc(&z, BYTES, ACL_MEM_MALLOC_HUGE_FIRST); /* forgotten: site */
    if (fixed) aclrtFree(z);
}

static void forgotten_event(void)
{
    aclrtEvent event;
    aclrtCreateEvent(&event); /* forgotten_event: site */
    if (fixed) aclrtDestroyEvent(event);
}

#define CASE(name) {#name, name}
static const struct {
    const char *name;
    void (*run)(void);
} cases[] = {
    CASE(rewritten_source), CASE(early_read),        CASE(missing_event), CASE(early_copy),
    CASE(early_free),       CASE(freed_argument),    CASE(never_written), CASE(sized_in_elements),
    CASE(host_memcpy),      CASE(read_after_launch), CASE(double_free),   CASE(forgotten),
    CASE(forgotten_event),  CASE(own_handler),
};

int main(int argc, char **argv)
{
    fixed = argc > 2;
    aclrtSetDevice(0);
    aclrtCreateStream(&one);
    aclrtCreateStream(&two);
    aclblasCreate(&blas);
    aclblasSetStream(blas, two);
    x = zeros(BYTES);
    y = zeros(BYTES);
    aclrtMallocHost((void **)&pinned, BYTES);
    memset(pinned, 0, BYTES);

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(cases[i].name, argv[1]) != 0) continue;
        cases[i].run();
        puts("ran");
    }

    aclrtSynchronizeDevice();
    aclblasDestroy(blas);
    aclrtDestroyStream(one);
    aclrtDestroyStream(two);
    aclrtFree(x);
    aclrtFree(y);
    aclrtFreeHost(pinned);
    const char *failures = fixed ? aclGetRecentErrMsg() : NULL;
    if (failures) puts(failures);
    return aclrtResetDevice(0);
}
