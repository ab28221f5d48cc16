#include <sched.h>

#include "ascendrt/block.h"
#include "stress.h"

enum { CONTEXTS = 3, STREAMS = 2, EVENTS = 4 };

static struct {
    _Atomic aclrtContext context;
    _Atomic aclrtStream streams[STREAMS];
} shared[CONTEXTS];
static _Atomic aclrtEvent events[EVENTS];

static void replace_context(actor *self, size_t slot)
{
    aclrtContext context;
    if (!TRY(aclrtCreateContext(&context, (int32_t)slot % 2))) return;
    for (size_t i = 0; i < STREAMS; i++) {
        aclrtStream stream;
        if (TRY(aclrtCreateStream(&stream))) shared[slot].streams[i] = stream;
    }
    context = atomic_exchange(&shared[slot].context, context);
    if (context) TRY(aclrtDestroyContext(context));
}

void replace_shared_context(actor *self)
{
    if (pick(self, 4) == 0) replace_context(self, pick(self, CONTEXTS));
}

/* Makes a shared context current, and returns the place of one of its streams. */
static _Atomic aclrtStream *enter(actor *self)
{
    const size_t slot = pick(self, CONTEXTS);
    aclrtContext context = shared[slot].context;
    if (!context || !TRY(aclrtSetCurrentContext(context))) replace_context(self, slot);
    return &shared[slot].streams[pick(self, STREAMS)];
}

void replace_shared_stream(actor *self)
{
    _Atomic aclrtStream *place = enter(self);
    aclrtStream stream;
    if (!TRY(aclrtCreateStream(&stream))) return;
    if (pick(self, 50) == 0) TRY(aclrtSetStreamFailureMode(stream, ACL_STOP_ON_FAILURE));
    stream = atomic_exchange(place, stream);
    if (stream) TRY(pick(self, 2) ? aclrtDestroyStream(stream) : aclrtDestroyStreamForce(stream));
}

void replace_shared_event(actor *self)
{
    aclrtEvent event;
    enter(self);
    if (!TRY(aclrtCreateEventExWithFlag(&event, ACL_EVENT_SYNC))) return;
    event = atomic_exchange(&events[pick(self, EVENTS)], event);
    if (event) TRY(aclrtDestroyEvent(event));
}

static void yield(void *unused)
{
    (void)unused;
    sched_yield();
}

static void meet_or_fail(const void *args, uint32_t block, uint32_t blocks)
{
    if (*(const bool *)args && block == blocks - 1) ascendrt_block_fail("on purpose");
    ascendrt_block_barrier(0);
}

void queue_shared_work(actor *self)
{
    aclrtStream stream = *enter(self);
    for (unsigned tasks = 1 + pick(self, 4); tasks--;) {
        aclrtEvent event = events[pick(self, EVENTS)];
        const bool fails = pick(self, 8) == 0;
        switch (pick(self, event ? 4 : 2)) {
        case 0: TRY(aclrtLaunchHostFunc(stream, yield, NULL)); break;
        case 1:
            TRY(ascendrtLaunchKernel("meet", meet_or_fail, 1 + pick(self, 3), stream, &fails,
                                     sizeof fails, NULL, 0));
            break;
        case 2: TRY(aclrtRecordEvent(event, stream)); break;
        default: TRY(aclrtStreamWaitEvent(stream, event));
        }
    }
}

/* The memory is freed at once, and must outlive the tasks whatever becomes of their stream. */
void queue_shared_writes(actor *self)
{
    const size_t size = pick(self, 100) ? 8 + pick(self, 5000) : 3 << 20;
    aclrtContext keeps_device_open;
    void *memory;
    pthread_rwlock_rdlock(&addresses);
    CHECK(TRY(aclrtCreateContext(&keeps_device_open, 0)));
    CHECK(TRY(aclrtMalloc(&memory, size, ACL_MEM_MALLOC_HUGE_FIRST)));
    aclrtStream stream = *enter(self);
    TRY(aclrtValueWrite(memory, 1, 0, stream));
    TRY(aclrtMemsetAsync(memory, size, 2, size, stream));
    CHECK(TRY(aclrtFree(memory)));
    CHECK(TRY(aclrtDestroyContext(keeps_device_open)));
    pthread_rwlock_unlock(&addresses);
}

void wait_for_shared_work(actor *self)
{
    aclrtStream stream = *enter(self);
    aclrtEvent event = events[pick(self, EVENTS)];
    aclrtStreamStatus status;
    switch (pick(self, event ? 6 : 4)) {
    case 0: TRY(aclrtSynchronizeStream(stream)); break;
    case 1: TRY(aclrtSynchronizeStreamWithTimeout(stream, 1)); break;
    case 2: TRY(aclrtSynchronizeDevice()); break;
    case 3: TRY(aclrtStreamQuery(stream, &status)); break;
    case 4: TRY(aclrtSynchronizeEvent(event)); break;
    default: TRY(aclrtSynchronizeEventWithTimeout(event, 1));
    }
}

/* Whoever waits for the stream meanwhile depends on the abort to let it go. */
void block_and_abort(actor *self)
{
    aclrtStream stream = *enter(self);
    aclrtNotify never;
    if (!stream || !TRY(aclrtCreateNotify(&never, 0))) return;
    TRY(pick(self, 2) ? aclrtWaitAndResetNotify(never, stream, 0) : aclrtStreamStop(stream));
    sched_yield();
    TRY(aclrtStreamAbort(stream));
    TRY(aclrtSetDevice(0));
    TRY(aclrtDestroyNotify(never));
}

/* The allocation goes with the device, if nobody else has that open. */
void use_default_context(actor *self)
{
    void *abandoned;
    TRY(aclrtSetDevice(2));
    TRY(aclrtMalloc(&abandoned, 100, ACL_MEM_MALLOC_HUGE_FIRST));
    TRY(aclrtLaunchHostFunc(NULL, yield, NULL));
    TRY(pick(self, 2) ? aclrtResetDevice(2) : aclrtResetDeviceForce(2));
}
