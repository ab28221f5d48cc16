/* Contexts, and which one each thread has. */
#include <stdlib.h>
#include <string.h>

#include "runtime/callback.h"
#include "runtime/handle.h"
#include "runtime/init.h"
#include "runtime/memory.h"
#include "runtime/settings.h"
#include "runtime/state.h"
#include "runtime/stream.h"
#include "runtime/wait.h"

static const art_handle_kind context_kind = {"context", "aclrtDestroyContext", NULL};
static const art_handle_kind default_context_kind = {"default context", NULL, NULL};

art_context *art_context_get(aclrtContext handle)
{
    art_context *context = art_handle_get(&default_context_kind, handle);
    return context ? context : art_handle_get(&context_kind, handle);
}

art_context *art_context_peek(void)
{
    return art_context_get(art_self.memory.context);
}

void art_context_make_current(const art_context *context)
{
    art_self.memory.context = context->handle;
    art_self.memory.had_context = true;
    art_self.memory.context_was_default = context->is_default;
    art_self.memory.context_device = context->device;
}

static aclError fail_no_context(void)
{
    const art_thread_memory *memory = &art_self.memory;
    if (memory->context_was_default)
        return art_fail(ACL_ERROR_RT_CONTEXT_NULL,
                        "this thread has no context: device %d was already reset. Do this before "
                        "the reset, or call aclrtSetDevice again",
                        memory->context_device);
    if (memory->had_context)
        return art_fail(ACL_ERROR_RT_CONTEXT_NULL,
                        "this thread's context on device %d was destroyed, and no other takes its "
                        "place; call aclrtSetCurrentContext or aclrtSetDevice",
                        memory->context_device);
    for (int id = 0; id < (int)art_settings.visible_devices; id++) {
        if (!art_device_at(id)->contexts.first) continue;
        return art_fail(ACL_ERROR_RT_CONTEXT_NULL,
                        "this thread has no context: contexts are per thread, and another thread "
                        "set device %d. "
                        "Call aclrtSetCurrentContext or aclrtSetDevice(%d) on this thread",
                        id, id);
    }
    return art_fail(ACL_ERROR_RT_CONTEXT_NULL,
                    "this thread has no context: it never set a device. Call aclrtSetDevice first");
}

aclError art_context_current(art_context **context)
{
    *context = art_context_peek();
    if (*context) return ACL_SUCCESS;
    ART_TRY(art_check_not_forked());
    if (art_default_device() < 0) {
        fail_no_context();
        return ACL_ERROR_RT_CONTEXT_NULL;
    }
    ART_TRY(art_open_device(art_default_device()));
    *context = art_context_peek();
    return ACL_SUCCESS;
}

aclError art_check_sticky(const art_context *context)
{
    if (!context->failure_collected) return ACL_SUCCESS;
    return art_fail(
        context->failures.status,
        "the context has stopped on an earlier failure (%s); destroy it, or reset the device",
        context->failures.text ? context->failures.text : "");
}

aclError art_collect_sticky(art_context *context)
{
    if (!context->failures.status) return ACL_SUCCESS;
    context->failure_collected = true;
    return art_failures_collect(&context->failures, true);
}

static void release_handle(const art_context *context)
{
    /* Or another thread's aclrtSetDevice would make a default context current here again. */
    if (art_self.memory.context == context->handle) art_self.memory.context = NULL;
    if (context->is_default)
        art_handle_rebind(context->handle, NULL);
    else
        art_handle_close(context->handle);
}

aclError art_context_open(int id, bool is_default)
{
    art_device *device = art_device_at(id);
    art_context *context = calloc(1, sizeof *context);
    aclrtContext handle = is_default ? device->default_context : NULL;
    if (context && !handle)
        handle = art_handle_open(is_default ? &default_context_kind : &context_kind, context);
    if (!context || !handle) {
        free(context);
        return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    }
    *context = (art_context){.handle = handle, .device = id, .is_default = is_default};
    art_handle_rebind(handle, context);
    if (is_default) device->default_context = handle;
    const aclError status = art_stream_open(context, 0, 0, true);
    if (status) {
        release_handle(context);
        free(context);
        return status;
    }
    art_append(&device->contexts, &context->link);
    art_context_make_current(context);
    return ACL_SUCCESS;
}

void art_context_discard(art_context *context)
{
    while (context->streams.last) {
        art_stream *stream = ART_OWNER(context->streams.last, art_stream, link);
        art_handle_leaked(stream->handle);
        art_stream_discard(stream);
    }
    art_host_function_thread_stop(context);
    art_failures_clear(&context->failures);
    art_unlink(&context->link);
    release_handle(context);
    if (!art_device_at(context->device)->contexts.first) art_memory_reclaim(context->device);
    free(context);
}

static bool has_work(const void *handle)
{
    const art_context *context = art_context_get((aclrtContext)handle);
    if (!context) return false;
    ART_EACH(link, &context->streams)
    {
        if (ART_OWNER(link, art_stream, link)->tasks.first) return true;
    }
    return false;
}

/* Returns false if every stream's end has been announced. */
static bool announce_one_end(aclrtContext handle)
{
    const art_context *context = art_context_get(handle);
    for (art_link *link = context ? context->streams.last : NULL; link; link = link->previous) {
        art_stream *stream = ART_OWNER(link, art_stream, link);
        if (stream->announced) continue;
        stream->announced = true;
        art_stream_announce(stream->handle, ACL_RT_STREAM_STATE_DESTROY_PRE);
        return true;
    }
    return false;
}

void art_context_close(aclrtContext handle)
{
    art_give_grace(has_work, handle);
    while (art_any_stream_callback() && announce_one_end(handle)) continue;
    art_context *context = art_context_get(handle);
    if (!context || (context->is_default && art_device_at(context->device)->references)) return;
    art_context_discard(context);
    art_progress();
}

aclError aclrtCreateContext(aclrtContext *context, int32_t deviceId)
{
    ART_ENTER(ACL_ERROR_RT_DEV_SETUP_ERROR);
    ART_REQUIRE(context, ACL_ERROR_INVALID_PARAM);
    ART_TRY(art_check_device("deviceId", deviceId));
    ART_TRY(art_context_open(deviceId, false));
    *context = art_self.memory.context;
    return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext context)
{
    ART_ENTER(ACL_ERROR_RT_CONTEXT_RELEASE_ERROR);
    ART_REQUIRE(context, ACL_ERROR_INVALID_PARAM);
    ART_TRY(art_check_not_forked());
    art_context *found = art_context_get(context);
    if (!found)
        return art_handle_fail(ACL_ERROR_RT_CONTEXT_NULL, &context_kind, "context", context);
    if (found->is_default)
        return art_fail(
            ACL_ERROR_RT_CONTEXT_NULL,
            "context=%p is the default context of device %d, which aclrtResetDevice destroys",
            context, found->device);
    if (found->closing)
        return art_fail(ACL_ERROR_RT_CONTEXT_RELEASE_ERROR, "context=%p is being destroyed already",
                        context);
    found->closing = true;
    art_context_close(context);
    return ACL_SUCCESS;
}

aclError aclrtSetCurrentContext(aclrtContext context)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(context, ACL_ERROR_INVALID_PARAM);
    ART_TRY(art_check_not_forked());
    const art_context *found = art_context_get(context);
    if (!found)
        return art_handle_fail(ACL_ERROR_RT_PARAM_INVALID, &context_kind, "context", context);
    art_context_make_current(found);
    return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext *context)
{
    ART_ENTER(ACL_ERROR_RT_CONTEXT_NULL);
    ART_REQUIRE(context, ACL_ERROR_INVALID_PARAM);
    art_context *current;
    const aclError last_error = art_self.memory.last_error;
    ART_TRY(art_unrecorded(last_error, art_context_current(&current)));
    *context = current->handle;
    return ACL_SUCCESS;
}

aclError aclrtGetDevice(int32_t *deviceId)
{
    ART_ENTER(ACL_ERROR_RT_CONTEXT_NULL);
    ART_REQUIRE(deviceId, ACL_ERROR_INVALID_PARAM);
    art_context *current = art_context_peek();
    const aclError last_error = art_self.memory.last_error;
    if (!current && art_default_device() < 0)
        return art_unrecorded(last_error, art_context_current(&current));
    *deviceId = current ? current->device : art_default_device();
    return ACL_SUCCESS;
}

aclError aclrtCtxGetCurrentDefaultStream(aclrtStream *stream)
{
    ART_ENTER(ACL_ERROR_RT_CONTEXT_NULL);
    ART_REQUIRE(stream, ACL_ERROR_INVALID_PARAM);
    art_context *context;
    ART_TRY(art_context_current(&context));
    *stream = context->default_stream->handle;
    return ACL_SUCCESS;
}
