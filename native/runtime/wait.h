/* All blocking goes through here. The runtime lock is released meanwhile. */
#ifndef ART_RUNTIME_WAIT_H
#define ART_RUNTIME_WAIT_H

#include "runtime/call.h"

typedef struct art_condition {
    bool (*holds)(const void *subject); /* asked under the lock, from any thread */
    const void *subject;
    uint64_t deadline; /* a time of art_now(), or ART_NEVER */
    aclrtStream helps; /* without a deadline, the waiter runs this stream's library tasks */
    bool passive;      /* it is not the program waiting for its work */
} art_condition;

/* ACL_SUCCESS once the condition holds. ACL_ERROR_RT_WAIT_TIMEOUT, with no message, at the
 * deadline. ACL_ERROR_RT_STREAM_ABORT if the interrupt hook says so. */
aclError art_wait(const art_condition *condition);

/* Wakes each waiter whose condition now holds. */
void art_wake_waiters(void);

/* Hardware is fast, so some programs win races without knowing. This lets them win here too: while
 * `needed` holds and some stream is getting on with its work, it waits, for half a second at most.
 */
void art_give_grace(bool (*needed)(const void *subject), const void *subject);

/* From the vendor's milliseconds, where -1 is for ever. */
uint64_t art_deadline(int32_t timeout);

/* Refuses a timeout below -1, which leaves the last-error slot alone, and then one of 0. */
aclError art_check_timeout_sign(int32_t timeout);
aclError art_check_timeout(int32_t timeout);

void art_waits_after_fork(void);

#endif
