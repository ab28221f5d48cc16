/* Callbacks and host functions. Needs the runtime lock. */
#ifndef ART_RUNTIME_CALLBACK_H
#define ART_RUNTIME_CALLBACK_H

#include "runtime/device.h"

/* Whether the stream is held by a callback that only `thread` can run, and has not begun to. */
bool art_stream_awaits_thread(const art_stream *stream, uint64_t thread);

void art_unsubscribe_all(art_stream *stream);
void art_host_function_thread_stop(art_context *context);
void art_callbacks_reset(void);

#endif
