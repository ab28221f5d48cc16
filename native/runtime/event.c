/* Events of the three kinds. */
#include <stdlib.h>

#include "runtime/callback.h"
#include "runtime/observer.h"
#include "runtime/ordering.h"
#include "runtime/state.h"
#include "runtime/stream.h"
#include "runtime/wait.h"
#include "runtime/workers.h"

enum {
    MAX_EVENTS = 65536,
    UNNAMED_SYNC = 4,
    WAITABLE = ACL_EVENT_SYNC | UNNAMED_SYNC | ACL_EVENT_EXTERNAL | ACL_EVENT_IPC
};

typedef enum event_style { PLAIN, WITH_FLAG, EX } event_style;

typedef struct event_state {
    event_style style;
    uint32_t flags;
    int device;
    aclrtContext context;
    aclrtStream stream; /* of the latest record */
    art_signal *record; /* the latest; NULL before the first */
    art_signal *latch;  /* what streams wait for if the style is WITH_FLAG */
    art_signal *waits;  /* never set: each queued wait holds it */
} event_state;

static uint32_t wait_timeout;

static void discard(void *object)
{
    event_state *state = object;
    art_signal_release(state->record);
    art_signal_release(state->latch);
    art_signal_release(state->waits);
    free(state);
}

static const art_handle_kind event_kind = {"event", "aclrtDestroyEvent", discard};

static aclError find(const char *argument, aclrtEvent handle, event_state **state)
{
    *state = art_handle_get(&event_kind, handle);
    return *state ? ACL_SUCCESS : art_handle_refuse(&event_kind, argument, handle);
}

static aclError unsupported(const event_state *state, const char *why)
{
    return art_fail_unrecorded(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                               "the event, created with flag=%#x, %s", state->flags, why);
}

/* For the calls that queue a task. */
static aclError find_for_stream(aclrtEvent handle, aclrtStream stream, bool must_be_waitable,
                                event_state **state)
{
    ART_TRY(find("event", handle, state));
    ART_TRY(art_check_stream_handle(stream));
    if ((*state)->flags == ACL_EVENT_DEVICE_USE_ONLY)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "event=%p is ACL_EVENT_DEVICE_USE_ONLY, so the host cannot queue it",
                        handle);
    return !must_be_waitable || (*state)->flags & WAITABLE
               ? ACL_SUCCESS
               : unsupported(*state, "lacks ACL_EVENT_SYNC");
}

/* For the calls with which the host looks at an event. */
static aclError refuse_external(const event_state *state)
{
    return state->flags == ACL_EVENT_EXTERNAL
               ? unsupported(state, "is ACL_EVENT_EXTERNAL, which only streams can use")
               : ACL_SUCCESS;
}

static aclError refuse_ex(const event_state *state)
{
    return state->style == EX
               ? unsupported(state,
                             "came from aclrtCreateEventExWithFlag, which rules this call out")
               : ACL_SUCCESS;
}

static aclError create(aclrtEvent *event, event_style style, uint32_t flags)
{
    art_context *context;
    ART_TRY(art_context_current(&context));
    art_device *device = art_device_at(context->device);
    if (style == WITH_FLAG && device->events >= MAX_EVENTS)
        return art_fail(ACL_ERROR_RT_NO_EVENT_RESOURCE,
                        "device %d already has %d events of this kind, which is the limit",
                        context->device, MAX_EVENTS);
    event_state *state = malloc(sizeof *state);
    if (!state) return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    *state = (event_state){style,
                           flags,
                           context->device,
                           context->handle,
                           .latch = style == WITH_FLAG ? art_signal_new(false) : NULL,
                           .waits = art_signal_new(false)};
    aclrtEvent handle = state->waits && (state->latch || style != WITH_FLAG)
                            ? art_handle_open(&event_kind, state)
                            : NULL;
    if (!handle) {
        discard(state);
        return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    }
    device->events += style == WITH_FLAG;
    *event = handle;
    return ACL_SUCCESS;
}

aclError aclrtCreateEvent(aclrtEvent *event)
{
    ART_ENTER(ACL_ERROR_RT_NO_EVENT_RESOURCE);
    ART_REQUIRE(event, ACL_ERROR_INVALID_PARAM);
    return create(event, PLAIN, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE);
}

aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t flag)
{
    ART_ENTER(ACL_ERROR_RT_NO_EVENT_RESOURCE);
    ART_REQUIRE(event, ACL_ERROR_INVALID_PARAM);
    if (!flag || flag > 0x3F)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "flag=%#x, need one or more ACL_EVENT_* bits up to 0x3f", flag);
    if (flag & (ACL_EVENT_EXTERNAL | ACL_EVENT_DEVICE_USE_ONLY) && flag & (flag - 1))
        return art_fail(
            ACL_ERROR_RT_PARAM_INVALID,
            "flag=%#x, but ACL_EVENT_EXTERNAL and ACL_EVENT_DEVICE_USE_ONLY must stand alone",
            flag);
    return create(event, WITH_FLAG, flag);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t flag)
{
    ART_ENTER(ACL_ERROR_RT_NO_EVENT_RESOURCE);
    ART_REQUIRE(event, ACL_ERROR_INVALID_PARAM);
    if ((!flag || flag > 15) && flag != ACL_EVENT_IPC)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "flag=%#x, need 1 to 15, or ACL_EVENT_IPC alone", flag);
    return create(event, EX, flag);
}

aclError aclrtDestroyEvent(aclrtEvent event)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    event_state *state;
    ART_TRY(find("event", event, &state));
    art_device_at(state->device)->events -= state->style == WITH_FLAG;
    art_handle_close(event);
    discard(state);
    return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    event_state *state;
    art_stream *found;
    ART_TRY(find_for_stream(event, stream, false, &state));
    ART_TRY(art_stream_usable(stream, &found));
    art_signal *record = art_signal_new(true);
    if (!record) return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    const aclError status = art_queue_set(found, record, state->latch);
    art_signal_release(status ? record : state->record);
    if (status) return status;
    state->record = record;
    state->stream = found->handle;
    state->context = found->context->handle;
    return ACL_SUCCESS;
}

static aclError queue_wait(aclrtStream stream, aclrtEvent event, uint32_t timeout)
{
    event_state *state;
    art_stream *found;
    ART_TRY(find_for_stream(event, stream, true, &state));
    ART_TRY(art_stream_owned(stream, &found));
    if (state->style == PLAIN && !state->record)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "event=%p was never recorded; call aclrtRecordEvent before the wait",
                        event);
    ART_TRY(art_check_sticky(found->context));
    art_signal *signal = state->latch ? state->latch : state->record;
    /* A record that is complete still orders the two streams, which observers need to know. */
    if (!signal || (signal->once && signal->set && !art_observers[0])) return ACL_SUCCESS;
    const bool pending = !signal->once || !signal->set;
    return art_queue_wait(found, &(art_signal_wait){.signal = signal,
                                                    .timeout = timeout,
                                                    .counted_by = pending ? state->waits : NULL});
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    return queue_wait(stream, event, wait_timeout);
}

aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event, int32_t timeout)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    if (timeout < 0)
        return art_fail_unrecorded(ACL_ERROR_RT_PARAM_INVALID,
                                   "timeout=%d, need seconds, or 0 for no limit", timeout);
    ART_TRY(art_check_stream_handle(stream));
    ART_REQUIRE(event, ACL_ERROR_RT_PARAM_INVALID);
    return queue_wait(stream, event, (uint32_t)timeout);
}

aclError aclrtSetOpWaitTimeout(uint32_t timeout)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    wait_timeout = timeout;
    return ACL_SUCCESS;
}

void art_wait_timeout_reset(void)
{
    wait_timeout = 0;
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    event_state *state;
    art_stream *found;
    ART_TRY(find_for_stream(event, stream, true, &state));
    ART_TRY(art_check_context());
    ART_TRY(refuse_ex(state));
    ART_TRY(art_stream_usable(stream, &found));
    return state->latch ? art_queue_clear(found, state->latch) : ACL_SUCCESS;
}

static aclError collect_sticky(aclrtContext handle)
{
    art_context *context = art_context_get(handle);
    return context ? art_collect_sticky(context) : ACL_SUCCESS;
}

typedef struct awaited_record {
    const art_signal *record;
    aclrtStream stream;
    uint64_t waiter; /* its thread, unless a deadline will free it */
} awaited_record;

static bool record_is_settled(const void *subject)
{
    const awaited_record *awaited = subject;
    const art_stream *stream = art_stream_get(awaited->stream);
    return awaited->record->set || !stream || stream->stopped || art_stream_is_stranded(stream) ||
           art_stream_awaits_thread(stream, awaited->waiter);
}

static aclError wait_for_record(const awaited_record *awaited, uint64_t deadline)
{
    if (!awaited->record->set) {
        ART_TRY(art_check_can_wait(art_stream_get(awaited->stream)));
        const aclError status = art_wait(&(art_condition){.holds = record_is_settled,
                                                          .subject = awaited,
                                                          .deadline = deadline,
                                                          .helps = awaited->stream});
        const art_stream *stream = art_stream_get(awaited->stream);
        if (status == ACL_ERROR_RT_WAIT_TIMEOUT)
            return art_fail_timeout(ACL_ERROR_RT_EVENT_SYNC_TIMEOUT, stream);
        ART_TRY(status);
        if (!awaited->record->set) {
            ART_TRY(art_check_can_wait(stream));
            ART_TRY(art_collect_sticky(stream->context));
            return art_fail_own_callback(stream);
        }
    }
    ART_NOTIFY(host_saw_signal, awaited->record);
    return ACL_SUCCESS;
}

static aclError synchronize(aclrtEvent event, int32_t timeout)
{
    event_state *state;
    ART_TRY(find("event", event, &state));
    ART_TRY(art_check_timeout(timeout));
    ART_TRY(refuse_external(state));
    aclrtContext context = state->context;
    ART_TRY(collect_sticky(context));
    if (!state->record) return ACL_SUCCESS;
    art_signal *record = art_signal_hold(state->record);
    const awaited_record awaited = {record, state->stream, timeout < 0 ? art_thread_id() : 0};
    const aclError status = wait_for_record(&awaited, art_deadline(timeout));
    art_signal_release(record);
    return status ? status : collect_sticky(context);
}

aclError aclrtSynchronizeEvent(aclrtEvent event)
{
    ART_ENTER(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
    return synchronize(event, -1);
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout)
{
    ART_ENTER(ACL_ERROR_RT_EVENT_SYNC_TIMEOUT);
    ART_TRY(art_check_timeout_sign(timeout));
    return synchronize(event, timeout);
}

/* Whoever learns that a record is complete may rely on the work before it. */
static bool look_at(const art_signal *record)
{
    art_hurry();
    art_call_worker();
    if (record->set) ART_NOTIFY(host_saw_signal, record);
    return record->set;
}

static aclError find_for_query(aclrtEvent event, const void *status, bool allow_ex,
                               event_state **state)
{
    ART_REQUIRE(status, ACL_ERROR_INVALID_PARAM);
    ART_TRY(find("event", event, state));
    ART_TRY(refuse_external(*state));
    if (!allow_ex) ART_TRY(refuse_ex(*state));
    return collect_sticky((*state)->context);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus *status)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    event_state *state;
    ART_TRY(find_for_query(event, status, true, &state));
    const bool complete = state->record ? look_at(state->record) : state->style == EX;
    *status = complete ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
    return ACL_SUCCESS;
}

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus *status)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    event_state *state;
    ART_TRY(find_for_query(event, status, false, &state));
    *status = !state->record || look_at(state->record) ? ACL_EVENT_STATUS_COMPLETE
                                                       : ACL_EVENT_STATUS_NOT_READY;
    return ACL_SUCCESS;
}

aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus *status)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    event_state *state;
    ART_TRY(find_for_query(event, status, false, &state));
    art_hurry();
    art_call_worker();
    const bool complete = state->waits->holders == 1;
    if (complete && state->record) look_at(state->record);
    *status = complete ? ACL_EVENT_WAIT_STATUS_COMPLETE : ACL_EVENT_WAIT_STATUS_NOT_READY;
    return ACL_SUCCESS;
}

static aclError check_recorded(const char *argument, const event_state *state)
{
    return state->record ? ACL_SUCCESS
                         : art_fail(ACL_ERROR_RT_INTERNAL_ERROR, "%s was never recorded", argument);
}

static aclError check_timestamp(const char *argument, const event_state *state)
{
    if (!(state->flags & ACL_EVENT_TIME_LINE))
        return art_fail(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
                        "%s was created without ACL_EVENT_TIME_LINE", argument);
    if (look_at(state->record)) return ACL_SUCCESS;
    return art_fail(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
                    "%s has not been reached yet; synchronize it first", argument);
}

aclError aclrtEventElapsedTime(float *ms, aclrtEvent startEvent, aclrtEvent endEvent)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(ms, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(endEvent, ACL_ERROR_INVALID_PARAM);
    event_state *start;
    event_state *end;
    ART_TRY(find("startEvent", startEvent, &start));
    ART_TRY(find("endEvent", endEvent, &end));
    ART_TRY(refuse_external(start));
    ART_TRY(refuse_external(end));
    ART_TRY(check_recorded("startEvent", start));
    ART_TRY(check_recorded("endEvent", end));
    ART_TRY(check_timestamp("startEvent", start));
    ART_TRY(check_timestamp("endEvent", end));
    uint64_t elapsed = end->record->time - start->record->time;
    if (start->stream == end->stream) elapsed -= end->record->held_for - start->record->held_for;
    *ms = (float)((double)(int64_t)elapsed / (double)ART_MILLISECOND);
    return ACL_SUCCESS;
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t *timestamp)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(timestamp, ACL_ERROR_INVALID_PARAM);
    event_state *state;
    ART_TRY(find("event", event, &state));
    ART_TRY(refuse_external(state));
    ART_TRY(check_recorded("event", state));
    ART_TRY(check_timestamp("event", state));
    *timestamp = state->record->time / ART_MICROSECOND;
    return ACL_SUCCESS;
}
