/* Failed tasks, from the moment they fail until a call collects them. */
#ifndef ART_RUNTIME_FAILURE_H
#define ART_RUNTIME_FAILURE_H

#include "runtime/task.h"

typedef struct art_failures {
    aclError status; /* of the first */
    char *text;
    art_list exceptions; /* for exception callbacks */
} art_failures;

/* Keeps the failure of a task that is still in its stream. */
void art_failures_add(art_failures *failures, const art_task *task);
void art_failures_clear(art_failures *failures);

/* Runs the exception callbacks that are due, so `failures` may be gone when it returns. */
void art_failures_announce(art_failures *failures);

/* Returns the first failure with its message, or ACL_SUCCESS, and forgets it unless it is
 * `sticky`. Announces them too. */
aclError art_failures_collect(art_failures *failures, bool sticky);

void art_exception_callbacks_reset(void);

#endif
