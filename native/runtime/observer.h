/* How the checker, fault injection and the timeline watch the runtime. Every hook is optional, and
 * is called with the lock held. */
#ifndef ART_RUNTIME_OBSERVER_H
#define ART_RUNTIME_OBSERVER_H

#include "os/text.h"
#include "runtime/handle.h"
#include "runtime/heap.h"
#include "runtime/task.h"

typedef enum art_remark { ART_REMARK_HARDWARE_DIFFERS, ART_REMARK_OUT_OF_BOUNDS } art_remark;

typedef struct art_observer {
    /* May fail the call, or its task, by setting call->status or call->task_fault. */
    void (*call_began)(art_call *call, int natural_failure);
    void (*call_ended)(const art_call *call);

    void (*allocated)(art_block *block);
    void (*freed)(art_block *block); /* by the program or with its device: see its state */
    void (*recycled)(art_block *block);
    void (*bad_free)(const art_block *block, const char *cause); /* NULL for a foreign pointer */
    void (*handle_leaked)(const art_handle_entry *entry);

    /* A task without a stream runs at once, on the host. One that is dropped never starts. */
    void (*submitted)(art_task *task);
    void (*started)(art_task *task);
    void (*ended)(art_task *task);
    void (*stream_closed)(art_stream *stream);
    void (*signal_set)(art_signal *signal, const art_task *setter);
    void (*signal_freed)(art_signal *signal);

    /* The host has learnt that the stream's finished tasks are done, or that the signal is set. */
    void (*host_saw_stream)(const art_stream *stream);
    void (*host_saw_signal)(const art_signal *signal);

    /* From a running kernel. The offset of `runs` is within the block, and may leave it. */
    void (*kernel_accessed)(art_task *task, const char *operation, unsigned access,
                            art_block *block, art_runs runs);
    void (*kernel_stopped)(const art_task *task); /* at last, even if it was abandoned */
    void (*remark)(art_remark kind, const art_site *site, const char *what, const char *fix);

    /* A fault in an arena, at a site of the program or (NULL) in a kernel. Sets *resolved to retry
     * the access. */
    void (*trapped)(art_arena *arena, const char *address, const art_site *site, bool *resolved);
} art_observer;

/* Ends with NULL. */
extern const art_observer *art_observers[4];

#define ART_NOTIFY(hook, ...)                                                           \
    for (const art_observer *const *observer_ = art_observers; *observer_; observer_++) \
        if ((*observer_)->hook) (*observer_)->hook(__VA_ARGS__)

typedef enum art_ending { ART_ENDING_RESET, ART_ENDING_EXIT, ART_ENDING_FORK } art_ending;

/* check/ defines these two. Starting reads the observers' own settings, fills art_observers, and
 * explains a bad setting in `error`. */
void art_observers_start(art_text *error);
void art_observers_stop(art_ending ending);

/* Makes sure that faults reach the runtime first: of every kind, or only bad accesses. */
void art_catch_faults(bool every_kind);

#endif
