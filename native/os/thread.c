#include "os/thread.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "os/cpu.h"
#include "os/faults.h"
#include "os/parallel.h"
#include "os/vm.h"

enum { SIGNAL_STACK_BYTES = 256 << 10, OWN_BYTES = ART_SCRATCH_BYTES + SIGNAL_STACK_BYTES };

static _Thread_local void *scratch;
static pthread_key_t scratch_key;
static bool have_scratch_key;

static void free_scratch(void *memory)
{
    scratch = NULL;
    art_vm_unmap(memory, OWN_BYTES);
}

__attribute__((constructor)) static void create_scratch_key(void)
{
    have_scratch_key = pthread_key_create(&scratch_key, free_scratch) == 0;
}

void *art_thread_scratch(void)
{
    if (scratch) return scratch;
    scratch = art_vm_map(OWN_BYTES);
    if (scratch && have_scratch_key) pthread_setspecific(scratch_key, scratch);
    return scratch;
}

typedef struct start {
    const char *name;
    void (*body)(void *);
    void *argument;
    char *memory;
} start;

/* Our threads last until the process ends. glibc points one entry into each thread's table of TLS
 * blocks, so valgrind would call the table possibly lost unless something points at its start. */
static void keep_tls_table_reachable(void)
{
    static _Thread_local volatile uintptr_t start_of_table;
#if defined(__x86_64__)
    const uintptr_t table = ((const uintptr_t *)pthread_self())[1];
#else
    const uintptr_t table = *(const uintptr_t *)__builtin_thread_pointer();
#endif
    if (!start_of_table) start_of_table = table - 2 * sizeof(void *);
}

static void *run_thread(void *argument)
{
    const start self = *(start *)argument;
    free(argument);
    pthread_setname_np(pthread_self(), self.name);
    keep_tls_table_reachable();
    scratch = self.memory;

    /* A kernel that overflows its stack needs another for the handler. Sanitizers bring theirs. */
    stack_t stack;
    const bool own_stack = sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE;
    stack = (stack_t){.ss_sp = self.memory + ART_SCRATCH_BYTES, .ss_size = SIGNAL_STACK_BYTES};
    if (own_stack) sigaltstack(&stack, NULL);

    self.body(self.argument);

    stack.ss_flags = SS_DISABLE;
    if (own_stack) sigaltstack(&stack, NULL);
    free_scratch(self.memory);
    return NULL;
}

bool art_thread_start(const char *name, void (*body)(void *), void *argument)
{
    start *self = malloc(sizeof *self);
    char *memory = self ? art_vm_map(OWN_BYTES) : NULL;
    if (!memory) {
        free(self);
        return false;
    }
    *self = (start){name, body, argument, memory};

    sigset_t blocked, before;
    sigfillset(&blocked);
    for (int i = 0; i < ART_FAULT_SIGNALS; i++) sigdelset(&blocked, art_fault_signals[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    const uint64_t float_env = art_float_env_enter(); /* the new thread inherits it */
    pthread_t thread;
    const bool started = pthread_create(&thread, NULL, run_thread, self) == 0;
    art_float_env_leave(float_env);
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    if (started) {
        pthread_detach(thread);
    } else {
        art_vm_unmap(memory, OWN_BYTES);
        free(self);
    }
    return started;
}

uint64_t art_thread_id(void)
{
    return (uint64_t)pthread_self();
}

uint32_t art_thread_number(void)
{
    return (uint32_t)syscall(SYS_gettid);
}

uint64_t art_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * ART_SECOND + (uint64_t)now.tv_nsec;
}

void art_cond_init(pthread_cond_t *cond)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(cond, &attributes);
    pthread_condattr_destroy(&attributes);
}

void art_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex, uint64_t deadline)
{
    /* A thread cancelled in here would die holding the mutex. */
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    if (deadline == ART_NEVER) {
        pthread_cond_wait(cond, mutex);
    } else {
        const struct timespec until = {(time_t)(deadline / ART_SECOND),
                                       (long)(deadline % ART_SECOND)};
        pthread_cond_timedwait(cond, mutex, &until);
    }
    pthread_setcancelstate(cancellation, NULL);
}
