#include "os/faults.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <ucontext.h>

const int art_fault_signals[ART_FAULT_SIGNALS] = {SIGSEGV, SIGBUS,  SIGILL,
                                                  SIGFPE,  SIGTRAP, SIGABRT};

/* A program's handler may chain to, or restore, the one that it displaced: ours. Were that the same
 * function that we then put in front of it, the signal would circle for ever. So each installation
 * is a separate function, which knows the handler that it displaced. */
enum { LAYERS = 4 };
static struct sigaction displaced[ART_FAULT_SIGNALS][LAYERS];
static int installations[ART_FAULT_SIGNALS];
static art_fault_handler *_Atomic own_handler;

static const void *instruction_of(const ucontext_t *context)
{
#if defined(__x86_64__)
    return (const void *)context->uc_mcontext.gregs[REG_RIP];
#else
    return (const void *)context->uc_mcontext.pc;
#endif
}

static void pass_on(struct sigaction *next, int number, siginfo_t *info, void *context)
{
    const struct sigaction action = *next;
    const bool repeats = info->si_code > 0 && number != SIGTRAP; /* once this handler returns */
    if (action.sa_handler == SIG_IGN && !repeats) return;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
        signal(number, SIG_DFL);
        if (!repeats) raise(number);
        return;
    }
    if (action.sa_flags & SA_RESETHAND) next->sa_handler = SIG_DFL;
    sigset_t blocked = action.sa_mask;
    if (!(action.sa_flags & SA_NODEFER)) sigaddset(&blocked, number);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, info, context);
    else
        action.sa_handler(number);
}

static void handle(int layer, int number, siginfo_t *info, void *context)
{
    const int saved = errno;
    const bool own_thread = info->si_code > 0 || info->si_code == SI_TKILL;
    const art_fault fault = {number, info->si_code > 0 ? info->si_addr : NULL,
                             instruction_of(context)};
    if (!own_thread || !own_handler(&fault)) {
        int index = 0;
        while (index + 1 < ART_FAULT_SIGNALS && art_fault_signals[index] != number) index++;
        pass_on(&displaced[index][layer], number, info, context);
    }
    errno = saved;
}

#define DEFINE_LAYER(layer)                                               \
    static void layer_##layer(int number, siginfo_t *info, void *context) \
    {                                                                     \
        handle(layer, number, info, context);                             \
    }
DEFINE_LAYER(0)
DEFINE_LAYER(1)
DEFINE_LAYER(2)
DEFINE_LAYER(3)
static void (*const layers[LAYERS])(int, siginfo_t *, void *) = {layer_0, layer_1, layer_2,
                                                                 layer_3};

static void catch_signal(int index)
{
    struct sigaction current;
    if (sigaction(art_fault_signals[index], NULL, &current) != 0) return;
    int layer = -1;
    for (int i = 0; i < LAYERS; i++) {
        /* A program that saves and restores handlers with signal() drops our flags. */
        const bool ours = current.sa_sigaction == layers[i];
        if (ours && current.sa_flags & SA_SIGINFO) return;
        if (ours ||
            (i < installations[index] && displaced[index][i].sa_handler == current.sa_handler))
            layer = i;
    }
    if (layer < 0) {
        layer = installations[index]++ % LAYERS;
        displaced[index][layer] = current;
    }
    struct sigaction action = {.sa_sigaction = layers[layer],
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigemptyset(&action.sa_mask);
    sigaction(art_fault_signals[index], &action, NULL);
}

void art_faults_catch(art_fault_handler *handler, int signals)
{
    own_handler = handler;
    for (int index = 0; index < signals; index++) catch_signal(index);
}

void art_faults_unblock(void)
{
    sigset_t faults;
    sigemptyset(&faults);
    for (int index = 0; index < ART_FAULT_SIGNALS; index++)
        sigaddset(&faults, art_fault_signals[index]);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
}
