/* Creating, finding and destroying streams. */
#include "runtime/stream.h"

#include <stdlib.h>

#include "runtime/callback.h"
#include "runtime/observer.h"
#include "runtime/state.h"
#include "runtime/wait.h"

enum {
    INERT_FLAGS = ACL_STREAM_PERSISTENT | ACL_STREAM_CPU_SCHEDULE | ACL_STREAM_DEVICE_USE_ONLY,
    KNOWN_FLAGS = INERT_FLAGS | ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC | ACL_STREAM_HUGE,
};

static const art_handle_kind stream_kind = {"stream", "aclrtDestroyStream", NULL};
static const art_handle_kind default_stream_kind = {"default stream", NULL, NULL};

art_stream *art_stream_get(aclrtStream handle)
{
    art_stream *stream = art_handle_get(&stream_kind, handle);
    return stream ? stream : art_handle_get(&default_stream_kind, handle);
}

aclError art_check_stream_handle(aclrtStream handle)
{
    if (!handle || art_stream_get(handle)) return ACL_SUCCESS;
    return art_handle_refuse(&stream_kind, "stream", handle);
}

aclError art_check_stream_exists(aclrtStream handle)
{
    if (handle) return art_check_stream_handle(handle);
    const aclError status = art_check_context();
    if (status != ACL_ERROR_RT_CONTEXT_NULL) return status;
    return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                    "stream is NULL, and without a context there is no default stream");
}

aclError art_stream_named(aclrtStream handle, art_stream **stream)
{
    if (handle) {
        *stream = art_stream_get(handle);
        return *stream ? ACL_SUCCESS : art_handle_refuse(&stream_kind, "stream", handle);
    }
    art_context *context;
    ART_TRY(art_context_current(&context));
    *stream = context->default_stream;
    return ACL_SUCCESS;
}

aclError art_stream_in_reach(aclrtStream handle, art_stream **stream)
{
    ART_TRY(art_stream_named(handle, stream));
    return art_check_context();
}

aclError art_stream_owned(aclrtStream handle, art_stream **stream)
{
    ART_TRY(art_stream_named(handle, stream));
    const art_context *owner = (*stream)->context;
    if (owner->handle == art_self.memory.context) return ACL_SUCCESS;
    art_context *current;
    ART_TRY(art_context_current(&current));
    if (owner == current) return ACL_SUCCESS;
    return art_fail(ACL_ERROR_RT_STREAM_CONTEXT,
                    "stream %u belongs to %s context of device %d, but the current context is %s "
                    "one of device %d; "
                    "switch with aclrtSetDevice or aclrtSetCurrentContext first",
                    (*stream)->id, owner->is_default ? "the default" : "an explicit", owner->device,
                    current->is_default ? "the default" : "an explicit", current->device);
}

aclError art_stream_usable(aclrtStream handle, art_stream **stream)
{
    ART_TRY(art_stream_owned(handle, stream));
    return art_check_sticky((*stream)->context);
}

bool art_stream_is_inert(const art_stream *stream)
{
    return stream->flags & INERT_FLAGS;
}

bool art_stream_is_stranded(const art_stream *stream)
{
    const art_task *task = art_first_task(stream);
    return stream->context->failures.status && task && task->started &&
           (task->type->role == ART_ROLE_ORDERING || task->type->role == ART_ROLE_VALUE_WAIT);
}

uint32_t art_clamp_priority(uint32_t priority)
{
    return (int32_t)priority < 0 ? 0 : (uint32_t)art_min(priority, ART_LOWEST_PRIORITY);
}

aclError art_stream_open(art_context *context, uint32_t priority, uint32_t flags, bool is_default)
{
    art_ids *ids = &art_device_at(context->device)->streams;
    if (ids->count >= ART_MAX_STREAMS)
        return art_fail(
            ACL_ERROR_RT_NO_STREAM_RESOURCE,
            "device %d already has %d streams, default streams included, which is the limit",
            context->device, ART_MAX_STREAMS);
    aclrtStream handle;
    art_stream *stream =
        art_handle_new(is_default ? &default_stream_kind : &stream_kind, sizeof *stream, &handle);
    if (!stream) return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    stream->handle = handle;
    stream->context = context;
    stream->id = art_id_take(ids);
    stream->flags = flags & KNOWN_FLAGS;
    stream->priority = art_clamp_priority(priority);
    art_append(&context->streams, &stream->link);
    if (is_default) context->default_stream = stream;
    art_call *call = art_current_call();
    *(is_default ? &call->new_default_stream : &call->new_stream) = handle;
    return ACL_SUCCESS;
}

void art_stream_discard(art_stream *stream)
{
    art_drop_tasks(stream);
    art_unsubscribe_all(stream);
    ART_NOTIFY(stream_closed, stream);
    art_failures_clear(&stream->failures);
    art_id_return(&art_device_at(stream->context->device)->streams, stream->id);
    art_unlink(&stream->link);
    art_unlink(&stream->place);
    art_handle_close(stream->handle);
    free(stream);
}

aclError art_stream_create(aclrtStream *stream, uint32_t priority, uint32_t flags)
{
    ART_REQUIRE(stream, ACL_ERROR_INVALID_PARAM);
    if (flags & ACL_STREAM_DEVICE_USE_ONLY && (flags & KNOWN_FLAGS) != ACL_STREAM_DEVICE_USE_ONLY)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "flag=%#x, but ACL_STREAM_DEVICE_USE_ONLY must stand alone", flags);
    art_context *context;
    ART_TRY(art_context_current(&context));
    ART_TRY(art_stream_open(context, priority, flags, false));
    *stream = art_current_call()->new_stream;
    return ACL_SUCCESS;
}

aclError aclrtCreateStream(aclrtStream *stream)
{
    ART_ENTER(ACL_ERROR_RT_NO_STREAM_RESOURCE);
    return art_stream_create(stream, 0, 0);
}

aclError aclrtCreateStreamWithConfig(aclrtStream *stream, uint32_t priority, uint32_t flag)
{
    ART_ENTER(ACL_ERROR_RT_NO_STREAM_RESOURCE);
    return art_stream_create(stream, priority, flag);
}

static bool has_work(const void *handle)
{
    const art_stream *stream = art_stream_get((aclrtStream)handle);
    return stream && stream->tasks.first;
}

static aclError destroy(aclrtStream stream, bool force)
{
    ART_REQUIRE(stream, ACL_ERROR_INVALID_PARAM);
    art_stream *found;
    ART_TRY(art_stream_owned(stream, &found));
    if (found == found->context->default_stream)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "stream=%p is a default stream, which goes with its context", stream);
    if (force || found->stopped || found->context->failure_collected || art_self.holding == stream)
        art_give_grace(has_work, stream);
    else
        ART_TRY(art_stream_drain(stream, art_newest_task(), ART_NEVER));
    ART_TRY(art_stream_named(stream, &found));
    art_failures_announce(found->halted ? &found->context->failures : &found->failures);
    art_stream_announce(stream, ACL_RT_STREAM_STATE_DESTROY_PRE);
    ART_TRY(art_stream_named(stream, &found));
    art_stream_discard(found);
    art_progress();
    return ACL_SUCCESS;
}

aclError aclrtDestroyStream(aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    return destroy(stream, false);
}

aclError aclrtDestroyStreamForce(aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    return destroy(stream, true);
}

aclError aclrtGetStreamAvailableNum(uint32_t *streamCount)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(streamCount, ACL_ERROR_INVALID_PARAM);
    art_context *context;
    ART_TRY(art_context_current(&context));
    *streamCount = ART_MAX_STREAMS - art_device_at(context->device)->streams.count;
    return ACL_SUCCESS;
}
