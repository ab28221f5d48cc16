/* Tasks, and the signals that order them across streams. Everything here needs the runtime lock.
 *
 * A library task is arithmetic that any thread may run. Every other task is stepped: its type's
 * `step` is called under the lock when it heads its stream, and never blocks. */
#ifndef ART_RUNTIME_TASK_H
#define ART_RUNTIME_TASK_H

#include "os/list.h"
#include "runtime/gate.h"
#include "runtime/heap.h"

typedef struct art_stream art_stream;
typedef struct art_task art_task;

/* One bit that tasks set and wait for. */
typedef struct art_signal {
    unsigned holders;
    bool set;
    bool once;     /* one known task sets it, and it stays set */
    uint64_t time; /* when it was set */
    int device;    /* and the stream, that set it */
    uint32_t stream;
    uint64_t held_for; /* that stream's, by then */
    art_list parked;   /* streams */
    void *note;        /* the checker's */
} art_signal;

typedef enum art_role {
    ART_ROLE_LIBRARY,
    ART_ROLE_KERNEL,
    ART_ROLE_CALLBACK, /* one that holds its stream */
    ART_ROLE_ORDERING, /* records, resets, waits, and callbacks that do not block */
    ART_ROLE_VALUE_WAIT,
    ART_ROLES,
} art_role;

typedef struct art_task_type {
    art_role role;
    /* True if the task is done. If not, it has arranged to be stepped again or to be ended. */
    bool (*step)(art_task *task);
    void (*left)(art_task *task);    /* optional: it has left its stream, done or dropped */
    void (*release)(art_task *task); /* optional: it is about to be freed */
} art_task_type;

struct art_task {
    art_link link;      /* in its stream */
    art_link age;       /* among all tasks that have not ended */
    art_link executing; /* among the library tasks whose function is running */
    const art_task_type *type;
    art_stream *stream; /* NULL for one that runs on the host, or that has left */
    uint64_t number;
    uint64_t began;      /* when a thread began to work on it */
    uint64_t started_at; /* the timeline's */
    uint64_t not_before; /* it starts no earlier, unless the host waits */
    art_site site;
    const char *name;
    uint32_t thread;
    aclError failure;
    char *cause;
    bool started;
    bool killed; /* by an abort, which is reported once and stops no context */
    bool busy;   /* a thread is using it without the lock, and will call art_task_end */
    art_signal *sets, *awaits;
    art_task_fn *run;
    void *args;
    size_t span_count;
    art_span *spans;
    art_block **blocks; /* of each span, held; NULL unless it is in a live allocation */
    void **data;        /* of each span, and then the temporary memory */
    void *note;         /* the checker's */
};

/* A task of the current call. Its arguments are zeroed if work->args is NULL. A span that is not
 * usable memory sets its failure. NULL, with a message, if memory has run out. */
art_task *art_task_new(const art_task_type *type, const art_work *work);
void art_task_free(art_task *task);

/* The first failure of a task stands. */
void art_task_fail(art_task *task, aclError status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Gives the task its number, and tells the observers. */
void art_task_admit(art_task *task);

uint64_t art_newest_task(void);
void art_tasks_after_fork(void);

extern const art_task_type art_library_task;

/* Calls a library task's function, with the lock released meanwhile. */
void art_task_execute(art_task *task);

/* Whether a library task whose function is running may write any of these bytes. */
bool art_is_being_written(const void *address, size_t size);

/* What art_run_now does, for a library task that exists already. Takes the task. */
aclError art_run_on_host(art_task *task);

art_signal *art_signal_new(bool once);
art_signal *art_signal_hold(art_signal *signal);
void art_signal_release(art_signal *signal); /* accepts NULL */
void art_signal_set(art_signal *signal, const art_task *setter);

#endif
