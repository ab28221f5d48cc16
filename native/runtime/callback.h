/* Callbacks and host functions. Needs the runtime lock. */
#ifndef ART_RUNTIME_CALLBACK_H
#define ART_RUNTIME_CALLBACK_H

#include "runtime/device.h"

void art_unsubscribe_all(art_stream *stream);
void art_host_function_thread_stop(art_context *context);
void art_callbacks_reset(void);

#endif
