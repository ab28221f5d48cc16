/* Correct programs that take the runtime's threads through each way of handing work over. They run
 * with the checker off, and then on, when it must find no error. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

#include "ascendrt/block.h"
#include "harness.h"

enum { BYTES = (3 << 20) + 17 }; /* enough for a copy to use several threads */

static aclrtStream first, second;

static void *device_memory(size_t size)
{
    void *memory;
    OK(aclrtMalloc(&memory, size, ACL_MEM_MALLOC_HUGE_FIRST));
    OK(aclrtMemset(memory, size, 0, size));
    return memory;
}

static void expect_filled(const void *memory, size_t size, uint8_t value)
{
    uint8_t *copy = malloc(size);
    OK(aclrtMemcpy(copy, size, memory, size, ACL_MEMCPY_DEVICE_TO_HOST));
    CHECK(copy[0] == value && memcmp(copy, copy + 1, size - 1) == 0);
    free(copy);
}

static void events_and_notifies_order_streams(void)
{
    void *source = device_memory(BYTES), *target = device_memory(BYTES);
    aclrtEvent filled;
    aclrtNotify copied;
    OK(aclrtCreateEvent(&filled));
    OK(aclrtCreateNotify(&copied, 0));
    for (int value = 1; value <= 3; value++) {
        OK(aclrtMemsetAsync(source, BYTES, value, BYTES, first));
        OK(aclrtRecordEvent(filled, first));
        OK(aclrtWaitAndResetNotify(copied, first, 0));
        OK(aclrtStreamWaitEvent(second, filled));
        OK(aclrtMemcpyAsync(target, BYTES, source, BYTES, ACL_MEMCPY_DEVICE_TO_DEVICE, second));
        OK(aclrtRecordNotify(copied, second));
    }
    OK(aclrtDestroyEvent(filled));
    OK(aclrtSynchronizeStreamWithTimeout(first, 60000));
    expect_filled(target, BYTES, 3);
}

/* The word that a stream waits for is the first that a long fill writes. */
static void a_value_wait_passes_only_when_its_writer_is_done(void)
{
    void *source = device_memory(BYTES), *target = device_memory(BYTES);
    void *other = device_memory(8);
    for (uint8_t value = 1; value <= 8; value++) {
        OK(aclrtValueWait(source, value * 0x0101010101010101U, ACL_STREAM_WAIT_VALUE_EQ, second));
        OK(aclrtMemcpyAsync(target, BYTES, source, BYTES, ACL_MEMCPY_DEVICE_TO_DEVICE, second));
        OK(aclrtMemsetAsync(source, BYTES, value, BYTES, first));
        for (aclrtStreamStatus status = ACL_STREAM_STATUS_NOT_READY;
             status != ACL_STREAM_STATUS_COMPLETE;) {
            OK(aclrtMemset(other, 8, 0, 8)); /* after any write, the wait looks again */
            OK(aclrtStreamQuery(second, &status));
        }
        OK(aclrtSynchronizeDevice());
        expect_filled(target, BYTES, value);
    }
}

static void pinned_and_strided_copies(void)
{
    enum { WIDTH = 1001, PITCH = 1024, ROWS = 2500, SIZE = WIDTH * ROWS };
    uint8_t *up, *down;
    void *pitched = device_memory(PITCH * ROWS);
    OK(aclrtMallocHost((void **)&up, SIZE));
    OK(aclrtMallocHost((void **)&down, SIZE));
    for (size_t i = 0; i < SIZE; i++) up[i] = (uint8_t)(i % 251);
    OK(aclrtMemcpy2dAsync(pitched, PITCH, up, WIDTH, WIDTH, ROWS, ACL_MEMCPY_DEFAULT, first));
    OK(aclrtMemcpy2dAsync(down, WIDTH, pitched, PITCH, WIDTH, ROWS, ACL_MEMCPY_DEFAULT, first));
    OK(aclrtSynchronizeStream(first));
    CHECK(memcmp(up, down, SIZE) == 0);
}

static void count_call(void *counter)
{
    ++*(int *)counter;
}

static void *process_reports(void *counter)
{
    while (aclrtProcessReport(-1) == ACL_ERROR_RT_THREAD_SUBSCRIBE) sched_yield();
    while (*(int *)counter < 20) OK(aclrtProcessReport(-1));
    return NULL;
}

static void callbacks_run_once_each(void)
{
    int reports = 0, host_functions = 0;
    pthread_t reporter;
    OK(pthread_create(&reporter, NULL, process_reports, &reports));
    OK(aclrtSubscribeReport(reporter, first));
    for (int i = 0; i < 20; i++) {
        OK(aclrtLaunchCallback(count_call, &reports, i % 2, first));
        OK(aclrtLaunchHostFunc(second, count_call, &host_functions));
    }
    OK(aclrtSynchronizeDevice());
    OK(pthread_join(reporter, NULL));
    OK(aclrtUnSubscribeReport(reporter, first));
    CHECK(reports == 20 && host_functions == 20);
}

/* Each block takes its neighbour's byte. */
static void rotate(const void *args, uint32_t block, uint32_t blocks)
{
    uint8_t *bytes = *(uint8_t *const *)args;
    ascendrt_block_access("load", ASCENDRT_ACCESS_READ_WRITE, bytes, blocks, 0, 1);
    bytes[block] = (uint8_t)block;
    ascendrt_block_barrier(0);
    const uint8_t neighbour = bytes[(block + 1) % blocks];
    ascendrt_block_barrier(0);
    bytes[block] = neighbour;
}

static void blocks_meet_at_barriers(void)
{
    uint8_t *bytes = device_memory(8), result[8];
    OK(ascendrtLaunchKernel("rotate", rotate, 8, first, &bytes, sizeof bytes, NULL, 0));
    OK(aclrtMemcpyAsync(result, 8, bytes, 8, ACL_MEMCPY_DEVICE_TO_HOST, first));
    CHECK(memcmp(result, "\1\2\3\4\5\6\7\0", 8) == 0);
}

static void fail_in_block_2(const void *args, uint32_t block, uint32_t blocks)
{
    (void)blocks;
    if (block != 2) return;
    if (*(const bool *)args)
        raise(SIGSEGV);
    else
        ascendrt_block_fail("on purpose");
}

static int exceptions;

static void count_exception(aclrtExceptionInfo *info)
{
    exceptions += aclrtGetErrorCodeFromExceptionInfo(info) == ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
}

static void failed_kernels_leave_the_stream_usable(void)
{
    exceptions = 0;
    OK(aclrtSetExceptionInfoCallback(count_exception));
    for (int i = 0; i < 20; i++) {
        const bool by_signal = i % 2;
        OK(ascendrtLaunchKernel(NULL, fail_in_block_2, 5, first, &by_signal, 1, NULL, 0));
        EXPECT(aclrtSynchronizeStream(first), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
        CHECK(strstr(aclGetRecentErrMsg(), "block 2 of 5"));
        OK(aclrtSynchronizeStream(first));
    }
    CHECK(exceptions == 20);
}

static atomic_int stage;

static void write_when_told(const void *args, uint32_t block, uint32_t blocks)
{
    (void)block;
    (void)blocks;
    for (stage = 1; stage != 2;) sched_yield();
    memset(*(void *const *)args, 1, BYTES);
    stage = 3;
}

static void an_abandoned_kernel_keeps_its_memory(void)
{
    void *memory;
    stage = 0;
    OK(aclrtMemAllocManaged(&memory, BYTES, ACL_RT_MEM_ATTACH_GLOBAL));
    OK(ascendrtLaunchKernel(NULL, write_when_told, 1, first, &memory, sizeof memory, NULL, 0));
    while (stage != 1) sched_yield();
    OK(aclrtStreamAbort(first));
    EXPECT(aclrtSynchronizeStream(first), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
    OK(ascendrtReset());
    for (stage = 2; stage != 3;) sched_yield();
}

int main(void)
{
    static void (*const tests[])(void) = {
        events_and_notifies_order_streams,
        a_value_wait_passes_only_when_its_writer_is_done,
        pinned_and_strided_copies,
        callbacks_run_once_each,
        blocks_meet_at_barriers,
        failed_kernels_leave_the_stream_usable,
        an_abandoned_kernel_keeps_its_memory,
    };
    setenv("ASCENDRT_THREADS", "3", 1);
    for (int checking = 0; checking <= 1; checking++) {
        for (size_t i = 0; i < COUNT(tests); i++) {
            restart(checking);
            OK(aclrtCreateStream(&first));
            OK(aclrtCreateStream(&second));
            tests[i]();
            CHECK(findings(NULL) == 0);
        }
    }
    OK(ascendrtReset());
    return 0;
}
