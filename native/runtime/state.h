/* The runtime's lock, and what each thread remembers. */
#ifndef ART_RUNTIME_STATE_H
#define ART_RUNTIME_STATE_H

#include "os/text.h"
#include "os/thread.h"
#include "runtime/call.h"

extern pthread_mutex_t art_mutex;

/* What ascendrtReset makes a thread forget. */
typedef struct art_thread_memory {
    uint64_t epoch;
    aclrtContext context;
    bool had_context, context_was_default;
    int context_device;
    aclError last_error;
    uint32_t last_task;
    uint32_t number; /* art_thread_number(), which takes a system call */
} art_thread_memory;

typedef struct art_thread {
    art_call *call;
    bool locked;
    struct art_task *task; /* that this thread is running */
    struct art_running_block *block;
    aclrtStream holding; /* the stream that cannot go on until this thread's user code returns */
    art_thread_memory memory;
    art_text messages, returned_messages;
} art_thread;

extern _Thread_local art_thread art_self;

/* Reads the settings if that has not been done since the process started or was reset. */
void art_ensure_started(void);

/* Asks the Python binding where the program is. Called without the lock; returns with it. */
void art_lock_and_locate(const void *caller, art_site *site);

/* Returns `status`, and puts `last_error` back: a few failures stay out of the last-error slot. */
static inline aclError art_unrecorded(aclError last_error, aclError status)
{
    art_self.memory.last_error = last_error;
    return status;
}

/* Messages go to one store for the process instead of one per thread. */
void art_messages_share(bool shared);
void art_messages_reset(void);

#endif
