/* One mistake of each kind, with the timeline on. A gate holds the streams back and one worker
 * runs them, so the mistakes are in what the program fails to order, and no threads really race. */
#include <unistd.h>

#include "cann_ops_blas.h"
#include "harness.h"

enum { BYTES = 40000 };

static aclrtStream first, second;
static aclblasHandle_t blas;
static float *written, *unwritten;
static volatile char *pinned;

static void out_of_bounds(void)
{
    OK(aclrtMemset(written, BYTES + 4, 0, BYTES + 4));
}

static void use_after_free(void)
{
    OK(aclrtMemsetAsync(written, BYTES, 0, BYTES, first));
    OK(aclrtFree(written));
}

static void bad_free(void)
{
    EXPECT(aclrtFree(written + 1), ACL_ERROR_RT_PARAM_INVALID);
}

static void uninitialized_read(void)
{
    OK(aclblasScopy(blas, 100, written, 1, unwritten, 2));
    OK(aclblasSasum(blas, 100, unwritten, 1, written));
}

static void stream_race(void)
{
    OK(aclrtMemsetAsync(written, BYTES, 0, BYTES, first));
    OK(aclrtMemcpy2dAsync(unwritten, 8, written, 16, 8, 100, ACL_MEMCPY_DEFAULT, second));
}

static void changed_source(void)
{
    OK(aclrtMemcpyAsync(written, BYTES, (void *)pinned, BYTES, ACL_MEMCPY_DEFAULT, first));
    pinned[BYTES - 1] ^= 1;
}

static void used_destination(void)
{
    OK(aclrtMemcpyAsync((void *)pinned, BYTES, written, BYTES, ACL_MEMCPY_DEFAULT, first));
    (void)pinned[0];
}

static void host_access(void)
{
    CHECK(*(volatile float *)written == 0);
}

static void leak(void)
{
    OK(ascendrtCheckLeaks());
}

static void hardware_differs(void)
{
    OK(aclblasSetStream(blas, NULL));
    OK(aclblasCscal(blas, 10, (aclblasComplex){2, 0}, (aclblasComplex *)written, 2));
}

static void make_mistake(void (*mistake)(void))
{
    aclrtStream stopped;
    aclrtEvent gate;
    restart(true);
    blas = NULL;
    OK(aclrtCreateStream(&first));
    OK(aclrtCreateStream(&second));
    OK(aclblasCreate(&blas));
    OK(aclrtMalloc((void **)&written, BYTES, ACL_MEM_MALLOC_HUGE_FIRST));
    OK(aclrtMalloc((void **)&unwritten, BYTES, ACL_MEM_MALLOC_HUGE_FIRST));
    OK(aclrtMallocHost((void **)&pinned, BYTES));
    OK(aclrtMemset(written, BYTES, 0, BYTES));
    OK(aclrtCreateStream(&stopped));
    OK(aclrtStreamStop(stopped));
    OK(aclrtCreateEvent(&gate));
    OK(aclrtRecordEvent(gate, stopped));
    OK(aclrtStreamWaitEvent(first, gate));
    OK(aclrtStreamWaitEvent(second, gate));
    mistake();
    OK(aclrtStreamAbort(stopped));                /* a dropped record ends the waits for it */
    OK(aclrtSynchronizeDeviceWithTimeout(60000)); /* without one, the host would take part */
}

enum { LONG_FILL = 64 << 20 };

/* The short wait only makes it likely that the fill has begun. */
static void fill_at_the_last_moment(aclrtStream stream, aclrtStreamState state, void *memory)
{
    if (state != ACL_RT_STREAM_STATE_DESTROY_PRE) return;
    OK(aclrtValueWrite(memory, 1, 0, stream));
    OK(aclrtMemsetAsync(memory, LONG_FILL, 2, LONG_FILL, stream));
    aclrtSynchronizeStreamWithTimeout(stream, 10);
}

/* The fill outlives its stream. ThreadSanitizer sees it if the checker reads the word meanwhile. */
static void abandon_a_write_to_a_signal_word(void)
{
    void *memory;
    restart(true);
    OK(aclrtCreateStream(&first));
    OK(aclrtMalloc(&memory, LONG_FILL, ACL_MEM_MALLOC_HUGE_FIRST));
    OK(aclrtRegStreamStateCallback("fill", fill_at_the_last_moment, memory));
    OK(aclrtDestroyStream(first));
    OK(aclrtRegStreamStateCallback("fill", NULL, NULL));
    CHECK(findings(NULL) == 0);
}

int main(void)
{
    static const struct {
        void (*make)(void);
        const char *kind;
        size_t errors;
    } mistakes[] = {
        {out_of_bounds, "out-of-bounds", 1},
        {use_after_free, "use-after-free", 1},
        {bad_free, "bad-free", 1},
        {uninitialized_read, "uninitialized-read", 1},
        {stream_race, "stream-race", 1},
        {changed_source, "pending-host-buffer", 1},
        {used_destination, "pending-host-buffer", 1},
        {host_access, "host-access", 1},
        {leak, "leak", 0},
        {hardware_differs, "hardware-differs", 0},
    };
    setenv("ASCENDRT_THREADS", "1", 1);
    unlink("checker-trace.json");
    setenv("ASCENDRT_TRACE", "checker-trace.json", 1);
    for (size_t i = 0; i < COUNT(mistakes); i++) {
        make_mistake(mistakes[i].make);
        if (!findings(mistakes[i].kind) || findings(NULL) != mistakes[i].errors)
            fail(__FILE__, __LINE__, "mistake %zu is not reported as %s", i, mistakes[i].kind);
    }
    abandon_a_write_to_a_signal_word();
    OK(ascendrtReset());
    OK(access("checker-trace.json", R_OK));
    return 0;
}
