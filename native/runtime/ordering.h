/* The tasks that events and notifies queue: they set, clear and wait for signals. */
#ifndef ART_RUNTIME_ORDERING_H
#define ART_RUNTIME_ORDERING_H

#include "runtime/queue.h"

/* Sets `signal`, and `latch` too unless it is NULL. */
aclError art_queue_set(art_stream *stream, art_signal *signal, art_signal *latch);
aclError art_queue_clear(art_stream *stream, art_signal *signal);

typedef struct art_signal_wait {
    art_signal *signal;
    bool clears;            /* once it has passed */
    uint32_t timeout;       /* seconds; 0 is for ever */
    art_signal *counted_by; /* if not NULL, held for as long as the wait is queued */
} art_signal_wait;

aclError art_queue_wait(art_stream *stream, const art_signal_wait *wait);

void art_wait_timeout_reset(void);

#endif
