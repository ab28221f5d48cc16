/* Devices and contexts. Everything here needs the runtime lock. */
#ifndef ART_RUNTIME_DEVICE_H
#define ART_RUNTIME_DEVICE_H

#include "os/ids.h"
#include "runtime/queue.h"

enum { ART_CONTEXT_OPTIONS = 3 };

typedef struct art_context {
    art_link link; /* in its device */
    aclrtContext handle;
    int device;
    bool is_default, closing;
    bool stops_on_failure;
    bool failure_collected; /* so that calls now return it */
    art_failures failures;
    art_list streams;
    art_stream *default_stream;
    struct art_mailbox *host_functions;
    struct {
        bool set;
        int64_t value;
    } options[ART_CONTEXT_OPTIONS];
} art_context;

typedef struct art_device {
    uint64_t references;          /* aclrtSetDevice less aclrtResetDevice */
    aclrtContext default_context; /* the same handle each time it is opened */
    art_list contexts;
    art_ids streams, notifies;
    uint32_t events;
    struct {
        bool set;
        uint32_t cores;
    } limits[ACL_RT_DEV_RES_VECTOR_CORE + 1];
} art_device;

art_device *art_device_at(int id);

/* Checks that the process may use devices at all, and that `id` is one. */
aclError art_check_device(const char *argument, int64_t id);

/* What aclrtSetDevice does. */
aclError art_open_device(int id);

bool art_any_device_open(void);
void art_devices_reset(bool discard);

/* Creates a context and makes it current. */
aclError art_context_open(int device, bool is_default);

/* Destroys a context with its streams, unless it is a default one that gets set again meanwhile.
 * Releases the lock. */
void art_context_close(aclrtContext handle);

/* The same at once, with no callback and no grace. */
void art_context_discard(art_context *context);

art_context *art_context_get(aclrtContext handle);
void art_context_make_current(const art_context *context);

/* The thread's current context, or NULL; and the same with a status and a message. */
art_context *art_context_peek(void);
aclError art_context_current(art_context **context);

/* The stored error of a context that has stopped on a failure. */
aclError art_check_sticky(const art_context *context);

/* The same, first collecting a failure that nobody has seen. That releases the lock. */
aclError art_collect_sticky(art_context *context);

void art_options_reset(void);

/* What aclrtSynchronizeDevice does. */
aclError art_synchronize_context(uint64_t deadline);

#endif
