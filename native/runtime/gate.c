#include "runtime/gate.h"

#include <stdio.h>

#include "os/parallel.h"
#include "runtime/kernel.h"
#include "runtime/observer.h"
#include "runtime/settings.h"
#include "runtime/state.h"
#include "runtime/stream.h"
#include "runtime/wait.h"

aclError art_check_context(void)
{
    art_context *context;
    return art_context_current(&context);
}

aclError art_check_stream_owner(aclrtStream handle)
{
    art_stream *stream;
    return art_stream_owned(handle, &stream);
}

aclError art_check_stream_usable(aclrtStream handle)
{
    art_stream *stream;
    return art_stream_usable(handle, &stream);
}

aclError art_submit(aclrtStream handle, const art_work *work)
{
    art_stream *stream;
    ART_TRY(art_stream_owned(handle, &stream));
    return art_enqueue(stream, art_task_new(&art_library_task, work));
}

/* Whether a wait would have nothing to wait for, to report or to tell an observer. */
static bool is_settled(const art_stream *stream)
{
    return stream && !stream->tasks.first && !stream->stopped && !stream->failures.status &&
           !stream->context->failures.status && !art_observers[0];
}

aclError art_submit_and_wait(aclrtStream handle, const art_work *work)
{
    art_stream *stream;
    ART_TRY(art_stream_owned(handle, &stream));
    aclrtStream named = stream->handle;
    ART_TRY(art_enqueue_awaited(stream, art_task_new(&art_library_task, work)));
    return is_settled(art_stream_get(named)) ? ACL_SUCCESS : art_synchronize(handle);
}

/* Whether older work may touch the memory of a task that the host is about to run. */
static bool may_race(const void *subject)
{
    const art_task *task = subject;
    for (size_t i = 0; i < task->span_count; i++) {
        const art_block *block = task->blocks[i];
        if (!block) continue;
        uint32_t expected = block->state == ART_BLOCK_LIVE;
        for (size_t j = 0; j < task->span_count; j++) expected += task->blocks[j] == block;
        if (block->holders > expected || art_any_kernel_without_spans(task->number)) return true;
    }
    return false;
}

aclError art_run_on_host(art_task *task)
{
    if (!task) return ACL_ERROR_RT_MEMORY_ALLOCATION;
    art_task_admit(task);
    aclError status = ACL_SUCCESS;
    if (task->failure) {
        status =
            art_fail(ACL_ERROR_RT_PARAM_INVALID, "%s", task->cause ? task->cause : "bad memory");
    } else if (!art_thread_scratch()) {
        status = art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    } else {
        art_give_grace(may_race, task);
        art_task_execute(task);
    }
    ART_NOTIFY(ended, task);
    art_task_end(task);
    return status;
}

aclError art_run_now(const art_work *work)
{
    return art_run_on_host(art_task_new(&art_library_task, work));
}

void art_refuse_extent(const char *name, size_t needed, size_t available)
{
    art_lock();
    art_task_fail(art_self.task, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION,
                  "%s needs %zu bytes, but its allocation has %zu from there", name, needed,
                  available);
    art_unlock();
}

void art_hardware_differs(const char *format, ...)
{
    const bool locked = art_self.locked;
    if (!locked) art_lock();
    if (art_settings.checking) {
        char what[512];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(what, sizeof what, format, arguments);
        va_end(arguments);
        const art_site *site = locked ? &art_current_call()->site : &art_self.task->site;
        ART_NOTIFY(remark, ART_REMARK_HARDWARE_DIFFERS, site, what, NULL);
    }
    if (!locked) art_unlock();
}

void art_vendor_has(unsigned families)
{
    if (!art_settings.checking || !art_settings.soc_chosen) return;
    const uint32_t arch = art_settings.soc->arch;
    if ((arch == ART_ARCH_A2 && families & ART_ON_A2) ||
        (arch == ART_ARCH_950 && families & ART_ON_950))
        return;
    art_hardware_differs("the vendor's library lacks this call on %s", art_settings.soc->name);
}
