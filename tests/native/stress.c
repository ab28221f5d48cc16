/* stress CALLS SEED
 *
 * Eight threads act at once until they have made that many calls. Forks come throughout. Resets
 * come only in the first half, so that they cannot hide growth of the heap in the second. */
#include "stress.h"

#include <inttypes.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 60, CALLS_PER_RESET = 2500, CALLS_PER_FORK = 5000, STAGES = 10 };
enum { MOST_HEAP_GROWTH = 1 << 20, MOST_RESIDENT_KIB = 256 << 10 };

pthread_rwlock_t addresses = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
atomic_uint resets;

static actor actors[ACTORS];
static atomic_uint forks, actors_done;
static atomic_bool with_resets;
static uint64_t stage_end;

bool try_call(actor *self, int status, const char *call, const char *file, int line)
{
    self->calls++;
    self->refused += status != ACL_SUCCESS;
    switch (status) {
    case ACL_SUCCESS: return true;
    case ACL_ERROR_RT_PARAM_INVALID:
    case ACL_ERROR_RT_CONTEXT_NULL:
    case ACL_ERROR_RT_STREAM_CONTEXT:
    case ACL_ERROR_RT_INVALID_HANDLE:
    case ACL_ERROR_RT_STREAM_ABORT:
    case ACL_ERROR_RT_INTERNAL_ERROR:
    case ACL_ERROR_RT_CONTEXT_RELEASE_ERROR:
    case ACL_ERROR_RT_VECTOR_CORE_EXCEPTION:
    case ACL_ERROR_RT_STREAM_SYNC_TIMEOUT:
    case ACL_ERROR_RT_EVENT_SYNC_TIMEOUT: return false;
    default: expect(status, ACL_SUCCESS, call, file, line); return false;
    }
}

static uint64_t total_calls(void)
{
    uint64_t total = 0;
    for (size_t i = 0; i < ACTORS; i++) total += actors[i].calls;
    return total;
}

static void reset(void)
{
    pthread_rwlock_wrlock(&addresses);
    CHECK(findings(NULL) == 0);
    resets++;
    OK(ascendrtReset());
    resets++;
    pthread_rwlock_unlock(&addresses);
}

static void fork_and_wait(actor *self)
{
    const pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        const aclError status = aclrtSetDevice(0);
        CHECK(status == ACL_SUCCESS || status == ACL_ERROR_RT_DRV_INTERNAL_ERROR);
        if (!SANITIZED) { /* their runtimes cannot start threads after such a fork */
            OK(ascendrtReset());
            resets = 0;
            run_private_chain(self);
        }
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    forks++;
}

static void *act(void *argument)
{
    static void (*const actions[])(actor *) = {
        run_private_chain,     run_private_copies,    replace_shared_context, replace_shared_stream,
        replace_shared_stream, replace_shared_stream, replace_shared_stream,  replace_shared_event,
        queue_shared_work,     queue_shared_work,     queue_shared_work,      queue_shared_work,
        queue_shared_writes,   queue_shared_writes,   wait_for_shared_work,   wait_for_shared_work,
        block_and_abort,       use_default_context,
    };
    actor *self = argument;
    while (total_calls() < stage_end) {
        const uint64_t before = self->calls;
        actions[pick(self, COUNT(actions))](self);
        const uint64_t made = self->calls - before;
        if (pick(self, CALLS_PER_RESET) < made && with_resets) reset();
        if (pick(self, CALLS_PER_FORK) < made) fork_and_wait(self);
    }
    actors_done++;
    return NULL;
}

static void run_stage(void)
{
    pthread_t threads[ACTORS];
    actors_done = 0;
    for (size_t i = 0; i < ACTORS; i++) OK(pthread_create(&threads[i], NULL, act, &actors[i]));
    for (uint64_t seen = 0, idle_ticks = 0; actors_done < ACTORS; usleep(10000)) {
        idle_ticks = total_calls() == seen ? idle_ticks + 1 : 0;
        seen = total_calls();
        CHECK(idle_ticks < 100 * PATIENCE_SECONDS);
    }
    for (size_t i = 0; i < ACTORS; i++) OK(pthread_join(threads[i], NULL));
}

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    const uint64_t calls = strtoull(argv[1], NULL, 10), seed = strtoull(argv[2], NULL, 10);
    for (unsigned i = 0; i < ACTORS; i++) {
        actors[i].index = i;
        actors[i].random = seed * ACTORS + i;
    }
    /* The actors free memory early and abandon it on purpose. Any other finding is a false one. */
    const char *checking = getenv("ASCENDRT_CHECK");
    if (checking && *checking == '1') setenv("ASCENDRT_CHECK", "1,use-after-free=off,leak=off", 1);

    setenv("ASCENDRT_DEVICES", "3", 1);

    size_t heaps[STAGES + 1];
    for (int stage = 1; stage <= STAGES; stage++) {
        with_resets = stage <= STAGES / 2;
        stage_end = calls * (uint64_t)stage / STAGES;
        run_stage();
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        heaps[stage] = mallinfo2().uordblks;
        printf("%9" PRIu64 " calls, %4u resets, %4u forks, heap %5zu KiB, peak resident %ld KiB\n",
               total_calls(), resets / 2, forks, heaps[stage] >> 10, usage.ru_maxrss);
        fflush(stdout);
        CHECK(SANITIZED || usage.ru_maxrss < MOST_RESIDENT_KIB);
    }
    uint64_t refused = 0;
    for (size_t i = 0; i < ACTORS; i++) refused += actors[i].refused;
    printf("%" PRIu64 " calls were refused\n", refused);
    CHECK(refused < calls / 3);
    CHECK(SANITIZED || heaps[STAGES] < heaps[STAGES - 3] + MOST_HEAP_GROWTH);
    reset();
    return 0;
}
