/* Waiting for, asking about, stopping and aborting the work of streams. */
#include "runtime/callback.h"
#include "runtime/observer.h"
#include "runtime/state.h"
#include "runtime/stream.h"
#include "runtime/wait.h"
#include "runtime/workers.h"

typedef struct target {
    aclrtStream stream;
    uint64_t last, aborts;
    uint64_t waiter; /* its thread, unless a deadline will free it */
} target;

static bool has_tasks_up_to(const art_stream *stream, uint64_t last)
{
    return stream->tasks.first && art_first_task(stream)->number <= last &&
           !art_stream_is_stranded(stream);
}

static bool reached(const void *subject)
{
    const target *wanted = subject;
    const art_stream *stream = art_stream_get(wanted->stream);
    return !stream || stream->stopped || stream->aborts != wanted->aborts ||
           !has_tasks_up_to(stream, wanted->last) ||
           art_stream_awaits_thread(stream, wanted->waiter);
}

aclError art_check_can_wait(const art_stream *stream)
{
    if (stream->stopped)
        return art_fail(ACL_ERROR_RT_INTERNAL_ERROR,
                        "stream %u was stopped by aclrtStreamStop, so its work cannot finish; "
                        "abort or destroy it",
                        stream->id);
    if (stream->handle == art_self.holding)
        return art_fail(ACL_ERROR_RT_INTERNAL_ERROR,
                        "stream %u is waiting for this very callback or kernel, so waiting for it "
                        "would never end",
                        stream->id);
    return ACL_SUCCESS;
}

aclError art_fail_timeout(aclError status, const art_stream *stream)
{
    const art_task *task = art_first_task(stream);
    const art_role role = task->type->role;
    const char *state = role == ART_ROLE_KERNEL || role == ART_ROLE_LIBRARY || task->busy
                            ? "had not finished"
                        : role == ART_ROLE_CALLBACK ? "had not been picked up by its thread"
                                                    : "was still waiting";
    return art_fail(status, "at the timeout, %s%s on stream %u %s; the work goes on",
                    role == ART_ROLE_KERNEL ? "kernel " : "", task->name, stream->id, state);
}

aclError art_fail_own_callback(const art_stream *stream)
{
    return art_fail(ACL_ERROR_RT_INTERNAL_ERROR,
                    "stream %u has come to an %s whose function only this thread can run, so "
                    "waiting for it would never end; run that first, or wait on another thread",
                    stream->id, art_first_task(stream)->name);
}

aclError art_stream_drain(aclrtStream handle, uint64_t last, uint64_t deadline)
{
    const art_stream *stream = art_stream_get(handle);
    ART_TRY(art_check_can_wait(stream));
    if (has_tasks_up_to(stream, last)) {
        const uint32_t id = stream->id;
        const target wanted = {handle, last, stream->aborts,
                               deadline == ART_NEVER ? art_thread_id() : 0};
        const aclError status = art_wait(&(art_condition){
            .holds = reached, .subject = &wanted, .deadline = deadline, .helps = handle});
        stream = art_stream_get(handle);
        if (status == ACL_ERROR_RT_WAIT_TIMEOUT)
            return art_fail_timeout(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, stream);
        ART_TRY(status);
        if (!stream || stream->aborts != wanted.aborts)
            return art_fail(ACL_ERROR_RT_STREAM_ABORT, "stream %u was %s during the wait", id,
                            stream ? "aborted" : "destroyed");
        ART_TRY(art_check_can_wait(stream));
        if (has_tasks_up_to(stream, last)) return art_fail_own_callback(stream);
    }
    ART_NOTIFY(host_saw_stream, stream);
    return ACL_SUCCESS;
}

static aclError synchronize(aclrtStream handle, uint64_t deadline)
{
    art_stream *stream;
    ART_TRY(art_stream_named(handle, &stream));
    if (art_stream_is_inert(stream))
        return stream->stopped ? art_check_can_wait(stream) : ACL_SUCCESS;
    if (handle) ART_TRY(art_check_context()); /* the default stream was found through it */
    ART_TRY(art_check_sticky(stream->context));
    ART_TRY(art_stream_drain(stream->handle, art_newest_task(), deadline));
    ART_TRY(art_collect_sticky(stream->context));
    return art_failures_collect(&stream->failures, false);
}

aclError art_synchronize(aclrtStream stream)
{
    return synchronize(stream, ART_NEVER);
}

aclError aclrtSynchronizeStream(aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
    return synchronize(stream, ART_NEVER);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout)
{
    ART_ENTER(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
    ART_TRY(art_check_timeout_sign(timeout));
    ART_TRY(art_check_stream_handle(stream));
    ART_TRY(art_check_timeout(timeout));
    return synchronize(stream, art_deadline(timeout));
}

static bool is_busy(const art_stream *stream, uint64_t last)
{
    return !art_stream_is_inert(stream) && has_tasks_up_to(stream, last);
}

static bool has_failed(const art_stream *stream, uint64_t last)
{
    (void)last;
    return !art_stream_is_inert(stream) && stream->failures.status;
}

/* The first of a context's streams that passes the test, the default stream coming last. */
static art_stream *find(aclrtContext handle, bool (*test)(const art_stream *, uint64_t),
                        uint64_t last)
{
    const art_context *context = art_context_get(handle);
    if (!context) return NULL;
    ART_EACH(link, &context->streams)
    {
        art_stream *stream = ART_OWNER(link, art_stream, link);
        if (stream != context->default_stream && test(stream, last)) return stream;
    }
    return test(context->default_stream, last) ? context->default_stream : NULL;
}

aclError art_synchronize_context(uint64_t deadline)
{
    art_context *context;
    ART_TRY(art_context_current(&context));
    ART_TRY(art_check_sticky(context));
    aclrtContext handle = context->handle;
    const uint64_t last = art_newest_task();
    for (const art_stream *stream; (stream = find(handle, is_busy, last));) {
        aclrtStream awaited = stream->handle;
        art_text *messages = &art_self.messages;
        const size_t length = messages->length;
        const aclError last_error = art_self.memory.last_error;
        const aclError status = art_stream_drain(awaited, last, deadline);
        if (status != ACL_ERROR_RT_STREAM_ABORT || art_stream_get(awaited)) {
            ART_TRY(status);
            continue;
        }
        /* Another thread destroyed one of the streams, which is no failure of this wait. */
        if (messages->length > length) messages->chars[messages->length = length] = '\0';
        art_self.memory.last_error = last_error;
    }
    ART_TRY(art_context_current(&context));
    ART_EACH(link, &context->streams)
    {
        const art_stream *stream = ART_OWNER(link, art_stream, link);
        if (!art_stream_is_inert(stream)) ART_NOTIFY(host_saw_stream, stream);
    }
    ART_TRY(art_collect_sticky(context));
    aclError first = ACL_SUCCESS;
    for (art_stream *stream; (stream = find(handle, has_failed, last));) {
        const aclError status = art_failures_collect(&stream->failures, false);
        if (!first) first = status;
        art_self.memory.last_error = first;
    }
    return first;
}

aclError aclrtSynchronizeDevice(void)
{
    ART_ENTER(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
    return art_synchronize_context(ART_NEVER);
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout)
{
    ART_ENTER(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
    ART_TRY(art_check_timeout(timeout));
    return art_synchronize_context(art_deadline(timeout));
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus *status)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(status, ACL_ERROR_INVALID_PARAM);
    art_stream *found;
    ART_TRY(art_stream_named(stream, &found));
    if (art_stream_is_inert(found)) {
        *status = ACL_STREAM_STATUS_COMPLETE;
        return ACL_SUCCESS;
    }
    ART_TRY(art_check_context());
    art_hurry();
    art_call_worker();
    ART_TRY(art_collect_sticky(found->context));
    if (!found->tasks.first) ART_NOTIFY(host_saw_stream, found);
    *status = found->tasks.first ? ACL_STREAM_STATUS_NOT_READY : ACL_STREAM_STATUS_COMPLETE;
    return ACL_SUCCESS;
}

static bool no_library_task_runs(const void *handle)
{
    const art_stream *stream = art_stream_get((aclrtStream)handle);
    const art_task *task = stream ? art_first_task(stream) : NULL;
    return !task || !task->busy || task->type->role != ART_ROLE_LIBRARY;
}

aclError aclrtStreamAbort(aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_TRY(art_check_stream_exists(stream));
    art_stream *found;
    ART_TRY(art_stream_owned(stream, &found));
    aclrtStream handle = found->handle;
    art_hurry();
    found->aborts++;
    found->stopped = false;
    art_task *first = art_first_task(found);
    while (found->tasks.length > 1) art_task_leave(ART_OWNER(found->tasks.last, art_task, link));
    if (first && first->type->role == ART_ROLE_KERNEL && !first->failure) {
        first->killed = true;
        art_task_fail(first, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, "aclrtStreamAbort killed it");
    }
    if (first && no_library_task_runs(handle)) art_task_leave(first);
    art_progress();
    ART_TRY(art_wait(
        &(art_condition){.holds = no_library_task_runs, .subject = handle, .deadline = ART_NEVER}));
    found = art_stream_get(handle);
    if (found) ART_NOTIFY(host_saw_stream, found);
    return ACL_SUCCESS;
}

aclError aclrtStreamStop(aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(stream, ACL_ERROR_RT_PARAM_INVALID);
    art_stream *found;
    ART_TRY(art_stream_owned(stream, &found));
    art_hurry();
    found->stopped = true;
    art_wake_stream(found); /* takes it off the ready list */
    art_progress();
    return ACL_SUCCESS;
}
