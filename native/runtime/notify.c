/* Notifies: one bit that a stream sets and another consumes. */
#include <stdlib.h>

#include "runtime/handle.h"
#include "runtime/ordering.h"
#include "runtime/settings.h"
#include "runtime/state.h"
#include "runtime/stream.h"

typedef struct notify_state {
    art_signal *signal;
    int device;
    uint32_t id;
} notify_state;

static void discard(void *object)
{
    art_signal_release(((notify_state *)object)->signal);
    free(object);
}

static const art_handle_kind notify_kind = {"notify", "aclrtDestroyNotify", discard};

static aclError find(aclrtNotify handle, notify_state **state)
{
    *state = art_handle_get(&notify_kind, handle);
    return *state ? ACL_SUCCESS : art_handle_refuse(&notify_kind, "notify", handle);
}

aclError aclrtCreateNotify(aclrtNotify *notify, uint64_t flag)
{
    ART_ENTER(ACL_ERROR_RT_NO_NOTIFY_RESOURCE);
    ART_REQUIRE(notify, ACL_ERROR_INVALID_PARAM);
    if (flag > ACL_NOTIFY_DEVICE_USE_ONLY)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "flag=%llu, need ACL_NOTIFY_DEFAULT or ACL_NOTIFY_DEVICE_USE_ONLY",
                        (unsigned long long)flag);
    art_context *context;
    ART_TRY(art_context_current(&context));
    art_ids *ids = &art_device_at(context->device)->notifies;
    const uint32_t limit = art_settings.soc->arch == ART_ARCH_950 ? 65535 : 8192;
    if (ids->count >= limit)
        return art_fail(ACL_ERROR_RT_NO_NOTIFY_RESOURCE,
                        "device %d already has %u notifies, which is the limit", context->device,
                        limit);
    art_signal *signal = art_signal_new(false);
    notify_state *state = signal ? art_handle_new(&notify_kind, sizeof *state, notify) : NULL;
    if (!state) {
        art_signal_release(signal);
        return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    }
    *state = (notify_state){signal, context->device, art_id_take(ids)};
    return ACL_SUCCESS;
}

aclError aclrtDestroyNotify(aclrtNotify notify)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    notify_state *state;
    ART_TRY(find(notify, &state));
    ART_TRY(art_check_context());
    art_id_return(&art_device_at(state->device)->notifies, state->id);
    art_handle_close(notify);
    discard(state);
    return ACL_SUCCESS;
}

aclError aclrtRecordNotify(aclrtNotify notify, aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    notify_state *state;
    art_stream *found;
    ART_TRY(find(notify, &state));
    ART_TRY(art_stream_usable(stream, &found));
    return art_queue_set(found, state->signal, NULL);
}

aclError aclrtWaitAndResetNotify(aclrtNotify notify, aclrtStream stream, uint32_t timeout)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    notify_state *state;
    art_stream *found;
    ART_TRY(find(notify, &state));
    ART_TRY(art_stream_usable(stream, &found));
    return art_queue_wait(
        found, &(art_signal_wait){.signal = state->signal, .clears = true, .timeout = timeout});
}

aclError aclrtGetNotifyId(aclrtNotify notify, uint32_t *notifyId)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(notifyId, ACL_ERROR_INVALID_PARAM);
    notify_state *state;
    ART_TRY(find(notify, &state));
    *notifyId = state->id;
    return ACL_SUCCESS;
}
