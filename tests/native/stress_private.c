#include "cann_ops_blas.h"
#include "stress.h"

/* Like TRY, but only a reset since `began` excuses a failure. */
#define MUST(call) must(self, began, (call), #call, __LINE__)

static bool was_reset_since(unsigned began)
{
    return began % 2 || resets != began;
}

static bool must(actor *self, unsigned began, int status, const char *call, int line)
{
    if (!was_reset_since(began)) expect(status, ACL_SUCCESS, call, __FILE__, line);
    return try_call(self, status, call, __FILE__, line);
}

/* A ticket is a number and an actor's index. Each task moves its actor on from its own ticket to
 * the next, so one that is lost or out of order stops the count, and one from before a reset finds
 * its ticket long expired. */
static _Atomic uintptr_t tickets[ACTORS];

static void redeem(void *ticket)
{
    uintptr_t expected = (uintptr_t)ticket;
    atomic_compare_exchange_strong(&tickets[expected % ACTORS], &expected, expected + ACTORS);
}

static void redeem_in_last_block(const void *args, uint32_t block, uint32_t blocks)
{
    if (block == blocks - 1) redeem(*(void *const *)args);
}

void run_private_chain(actor *self)
{
    enum { MOST_TASKS = 12 };
    const unsigned began = resets;
    aclrtContext context;
    aclrtStream streams[2];
    aclrtEvent event;
    if (!MUST(aclrtCreateContext(&context, (int32_t)pick(self, 2))) ||
        !MUST(aclrtCreateStream(&streams[0])) || !MUST(aclrtCreateStream(&streams[1])) ||
        !MUST(aclrtCreateEvent(&event)))
        return;

    uintptr_t ticket = (tickets[self->index] / ACTORS + MOST_TASKS + 1) * ACTORS + self->index;
    tickets[self->index] = ticket;
    unsigned on = 0;
    for (unsigned tasks = 1 + pick(self, MOST_TASKS); tasks--; ticket += ACTORS) {
        if (pick(self, 2)) {
            MUST(aclrtRecordEvent(event, streams[on]));
            on = !on;
            MUST(aclrtStreamWaitEvent(streams[on], event));
        }
        if (pick(self, 2))
            MUST(aclrtLaunchHostFunc(streams[on], redeem, (void *)ticket));
        else
            MUST(ascendrtLaunchKernel("redeem", redeem_in_last_block, 1 + pick(self, 4),
                                      streams[on], &ticket, sizeof ticket, NULL, 0));
    }
    switch (pick(self, 4)) {
    case 0: MUST(aclrtSynchronizeStream(streams[on])); break;
    case 1: MUST(aclrtSynchronizeDevice()); break;
    case 2: MUST(aclrtDestroyStream(streams[on])); break;
    default: MUST(aclrtRecordEvent(event, streams[on])); MUST(aclrtSynchronizeEvent(event));
    }
    CHECK(tickets[self->index] == ticket || was_reset_since(began));
    MUST(aclrtDestroyEvent(event));
    MUST(aclrtDestroyContext(context));
}

void run_private_copies(actor *self)
{
    const int n = pick(self, 100) ? 1 + (int)pick(self, 2000) : 600000;
    const size_t size = (size_t)n * sizeof(float);
    const float factor = (float)(1 + pick(self, 9));
    aclrtContext context;
    aclblasHandle_t blas = NULL;
    float *host, *device;
    pthread_rwlock_rdlock(&addresses);
    const unsigned began = resets;
    MUST(aclrtCreateContext(&context, (int32_t)pick(self, 2)));
    MUST(aclblasCreate(&blas));
    MUST(aclrtMallocHost((void **)&host, size));
    MUST(aclrtMalloc((void **)&device, size, ACL_MEM_MALLOC_HUGE_FIRST));
    for (int i = 0; i < n; i++) host[i] = (float)i;
    MUST(aclrtMemcpyAsync(device, size, host, size, ACL_MEMCPY_HOST_TO_DEVICE, NULL));
    MUST(aclblasSscal(blas, n, &factor, device, 1));
    MUST(aclrtMemcpyAsync(host, size, device, size, ACL_MEMCPY_DEVICE_TO_HOST, NULL));
    MUST(pick(self, 2) ? aclrtSynchronizeStream(NULL)
                       : aclrtSynchronizeStreamWithTimeout(NULL, INT32_MAX));
    for (int i = 0; i < n; i++) CHECK(host[i] == factor * (float)i);
    MUST(aclrtFree(device));
    MUST(aclrtFreeHost(host));
    MUST(aclblasDestroy(blas));
    MUST(aclrtDestroyContext(context));
    pthread_rwlock_unlock(&addresses);
}
