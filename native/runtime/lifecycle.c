/* The life of the whole runtime: first use, ascendrtReset, fork and exit. */
#include <stdatomic.h>

#include "ascendrt.h"
#include "os/parallel.h"
#include "runtime/binding.h"
#include "runtime/callback.h"
#include "runtime/device.h"
#include "runtime/gate.h"
#include "runtime/init.h"
#include "runtime/kernel.h"
#include "runtime/memory.h"
#include "runtime/observer.h"
#include "runtime/ordering.h"
#include "runtime/settings.h"
#include "runtime/state.h"
#include "runtime/stream.h"
#include "runtime/wait.h"

static bool started, forked_with_device;
static _Atomic uint64_t epoch = 1;

uint64_t art_epoch(void)
{
    return atomic_load_explicit(&epoch, memory_order_relaxed);
}

uint64_t ascendrt_epoch(void)
{
    return art_epoch();
}

void art_ensure_started(void)
{
    if (started) return;
    started = true;
    art_settings_read();
    art_observers_start(&art_settings.error);
}

aclError art_check_not_forked(void)
{
    if (!forked_with_device) return ACL_SUCCESS;
    return art_fail(
        ACL_ERROR_RT_DRV_INTERNAL_ERROR,
        "this process was forked from one with an open device, which a child cannot use. "
        "Start it with spawn (multiprocessing.get_context(\"spawn\")), or fork before "
        "aclrtSetDevice");
}

/* `discard` is false in a forked child, where other threads' work was cut off half done. */
static void forget_everything(bool discard)
{
    art_devices_reset(discard);
    art_handles_reset(discard);
    art_memory_reset(discard);
    art_callbacks_reset();
    art_kernel_timeout_reset();
    art_wait_timeout_reset();
    art_options_reset();
    art_exception_callbacks_reset();
    art_stream_callbacks_reset();
    art_allocators_reset();
    art_init_reset();
    art_messages_reset();
    started = false;
    epoch++;
}

aclError ascendrtReset(void)
{
    art_lock();
    if (started) art_observers_stop(ART_ENDING_RESET);
    forget_everything(true);
    forked_with_device = false;
    art_progress();
    art_unlock();

    ART_ENTER_INFALLIBLE();
    return art_settings.error.length
               ? art_fail(ACL_ERROR_INVALID_PARAM, "%s", art_settings.error.chars)
               : ACL_SUCCESS;
}

void ascendrt_get_info(ascendrt_info *info)
{
    ART_ENTER_INFALLIBLE();
    *info = (ascendrt_info){
        .error = art_settings.error.length ? art_settings.error.chars : NULL,
        .version = ART_VERSION,
        .soc = art_settings.soc->name,
        .isa = art_isa_name(art_active_isa()),
        .devices = art_settings.visible_devices,
        .threads = art_settings.threads,
        .memory = art_settings.device_memory,
        .checking = art_settings.checking,
    };
}

static void become_child(void)
{
    art_unlock();
    forked_with_device |= art_any_device_open();
    art_parallel_after_fork();
    art_workers_after_fork();
    art_waits_after_fork();
    art_alarms_after_fork();
    art_tasks_after_fork();
    art_queues_after_fork();
    art_kernels_after_fork();
    if (started) art_observers_stop(ART_ENDING_FORK);
    forget_everything(false);
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(art_lock, art_unlock, become_child);
}

/* This runs after the program's static destructors. Nothing is torn down, so calls that come later
 * still work, and blocked streams simply end with the process. */
__attribute__((destructor)) static void at_exit(void)
{
    if (art_self.locked) return; /* exit() from a signal handler */
    art_lock();
    if (started) art_observers_stop(ART_ENDING_EXIT);
    art_unlock();
}
