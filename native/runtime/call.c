#include "runtime/call.h"

#include <stdatomic.h>

#include "runtime/binding.h"
#include "runtime/gate.h"
#include "runtime/observer.h"
#include "runtime/settings.h"
#include "runtime/state.h"
#include "runtime/stream.h"

pthread_mutex_t art_mutex = PTHREAD_MUTEX_INITIALIZER;
_Thread_local art_thread art_self;
const art_observer *art_observers[4];

typedef uint32_t site_hook_fn(const void *caller, char *file, size_t capacity);
static site_hook_fn *_Atomic site_hook;

void art_lock(void)
{
    pthread_mutex_lock(&art_mutex);
    art_self.locked = true;
}

void art_unlock(void)
{
    art_self.locked = false;
    pthread_mutex_unlock(&art_mutex);
}

art_call *art_current_call(void)
{
    return art_self.call;
}

void ascendrt_set_site_hook(site_hook_fn *hook)
{
    site_hook = hook;
}

void art_lock_and_locate(const void *caller, art_site *site)
{
    char file[1024];
    site_hook_fn *hook = site_hook;
    const uint32_t line = hook ? hook(caller, file, sizeof file) : 0;
    art_lock();
    if (!line) return;
    site->file = art_intern(file);
    site->line = line;
}

void art_call_begin(art_call *call, const char *name, const void *caller, int natural_failure)
{
    art_thread *self = &art_self;
    *call = (art_call){.site = {.call = name, .address = caller}, .outer = self->call};
    art_lock();
    art_ensure_started();
    if (art_observers[0] && site_hook) {
        art_unlock();
        art_lock_and_locate(caller, &call->site);
        art_ensure_started();
    }
    self->call = call;
    if (self->memory.epoch != art_epoch()) {
        self->memory = (art_thread_memory){.epoch = art_epoch()};
        self->messages.length = self->returned_messages.length = 0;
    }
    if (art_settings.error.length && natural_failure) {
        const bool runtime_call = natural_failure >= ACL_ERROR_INVALID_PARAM;
        call->status = art_fail(runtime_call ? ACL_ERROR_INVALID_PARAM : natural_failure, "%s",
                                art_settings.error.chars);
        return;
    }
    ART_NOTIFY(call_began, call, natural_failure);
}

void art_call_end(art_call *call)
{
    if (call->new_default_stream)
        art_stream_announce(call->new_default_stream, ACL_RT_STREAM_STATE_CREATE_POST);
    if (call->new_stream) art_stream_announce(call->new_stream, ACL_RT_STREAM_STATE_CREATE_POST);
    ART_NOTIFY(call_ended, call);
    art_self.call = call->outer;
    art_unlock();
}
