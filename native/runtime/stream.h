/* Streams as the program sees them. Everything here needs the runtime lock. */
#ifndef ART_RUNTIME_STREAM_H
#define ART_RUNTIME_STREAM_H

#include "runtime/device.h"

enum { ART_MAX_STREAMS = 1984 }; /* on each device */
enum { ART_LOWEST_PRIORITY = 7 };

uint32_t art_clamp_priority(uint32_t priority);

aclError art_stream_open(art_context *context, uint32_t priority, uint32_t flags, bool is_default);

/* What aclrtCreateStreamWithConfig does. */
aclError art_stream_create(aclrtStream *stream, uint32_t priority, uint32_t flags);

/* Drops its work and frees it. */
void art_stream_discard(art_stream *stream);

/* NULL unless the handle is live. */
art_stream *art_stream_get(aclrtStream handle);

/* Each finds the stream, NULL being the current context's default one, and checks more than the
 * one before: the handle; that the thread has a context; that the stream is that context's; that
 * the context has not stopped on a failure. */
aclError art_stream_named(aclrtStream handle, art_stream **stream);
aclError art_stream_in_reach(aclrtStream handle, art_stream **stream);
aclError art_stream_owned(aclrtStream handle, art_stream **stream);
aclError art_stream_usable(aclrtStream handle, art_stream **stream);

/* For the calls that give ACL_ERROR_RT_PARAM_INVALID for the default stream of no context. */
aclError art_check_stream_exists(aclrtStream handle);

/* Whether the host never waits for this stream. */
bool art_stream_is_inert(const art_stream *stream);

/* Whether it is waiting for other work, in a context where a failure has stopped that work. */
bool art_stream_is_stranded(const art_stream *stream);

/* Waits for the tasks up to number `last`, without collecting failures. A stranded stream ends the
 * wait too. */
aclError art_stream_drain(aclrtStream handle, uint64_t last, uint64_t deadline);

/* Fails if this thread is running the stream's callback or kernel, or if the stream is stopped. */
aclError art_check_can_wait(const art_stream *stream);
/* Each ends a wait for a stream that still has work, and names the task that it has come to. */
aclError art_fail_timeout(aclError status, const art_stream *stream);
aclError art_fail_own_callback(const art_stream *stream);

/* Calls the stream state callbacks, with the lock released. */
void art_stream_announce(aclrtStream handle, aclrtStreamState state);
bool art_any_stream_callback(void);
void art_stream_callbacks_reset(void);

#endif
