/* Callbacks that hear of each stream's creation and destruction. */
#include "os/array.h"
#include "runtime/stream.h"

typedef struct listener {
    char *name;
    aclrtStreamStateCallback callback;
    void *args;
} listener;

static listener *listeners;
static size_t listener_count, listener_capacity;

bool art_any_stream_callback(void)
{
    return listener_count != 0;
}

void art_stream_announce(aclrtStream handle, aclrtStreamState state)
{
    for (size_t i = 0; i < listener_count; i++) {
        const listener told = listeners[i];
        art_unlock();
        told.callback(handle, state, told.args);
        art_lock();
    }
}

void art_stream_callbacks_reset(void)
{
    while (listener_count) free(listeners[--listener_count].name);
}

aclError aclrtRegStreamStateCallback(const char *regName, aclrtStreamStateCallback callback,
                                     void *args)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(regName, ACL_ERROR_INVALID_PARAM);
    for (size_t i = 0; i < listener_count; i++) {
        if (strcmp(listeners[i].name, regName) != 0) continue;
        if (callback)
            return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                            "regName='%.100s' is in use; a NULL callback unregisters it", regName);
        free(listeners[i].name);
        memmove(&listeners[i], &listeners[i + 1], (--listener_count - i) * sizeof *listeners);
        return ACL_SUCCESS;
    }
    if (!callback) return ACL_SUCCESS;
    char *name =
        art_reserve((void *)&listeners, &listener_capacity, listener_count + 1, sizeof *listeners)
            ? strdup(regName)
            : NULL;
    if (!name) return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    listeners[listener_count++] = (listener){name, callback, args};
    return ACL_SUCCESS;
}
