/* The entry hook that every exported function passes, and how a call fails.
 *
 * ART_ENTER takes the one runtime lock until the function returns, so an entry point is a plain
 * list of checks with early returns, and whatever it has looked up stays valid. Waits, tasks and
 * user callbacks run with the lock released: look handles up again after them. The library never
 * calls its own exported functions. */
#ifndef ART_RUNTIME_CALL_H
#define ART_RUNTIME_CALL_H

#include "acl/acl.h"

/* Where the program made a call: a Python or launch site, or else a return address. */
typedef struct art_site {
    const char *call;
    const char *file;
    const void *address;
    uint32_t line;
} art_site;

typedef struct art_call {
    art_site site;
    int status;     /* non-zero if the call must fail before it starts */
    int task_fault; /* a status injected into the task that this call queues */
    /* To announce to state callbacks once the call is over: a default stream, and another. */
    aclrtStream new_default_stream, new_stream;
    uint64_t began; /* for the timeline */
    struct art_call *outer;
} art_call;

void art_call_begin(art_call *call, const char *name, const void *caller, int natural_failure);
void art_call_end(art_call *call);

/* The calling thread's innermost call, or NULL. */
art_call *art_current_call(void);

#define ART_BEGIN_CALL(natural_failure)                    \
    __attribute__((cleanup(art_call_end))) art_call call_; \
    art_call_begin(&call_, __func__, __builtin_return_address(0), (int)(natural_failure))

/* For a function that returns a status. `natural_failure` is what an injected fault gives. */
#define ART_ENTER(natural_failure)   \
    ART_BEGIN_CALL(natural_failure); \
    if (call_.status) return call_.status

/* For a function that returns a new object, or NULL. */
#define ART_ENTER_CREATE()               \
    ART_BEGIN_CALL(ACL_ERROR_BAD_ALLOC); \
    if (call_.status) return NULL

/* For a function that cannot fail. */
#define ART_ENTER_INFALLIBLE() ART_BEGIN_CALL(0)

/* Returns `status`, and leaves "<function>: <text>" for aclGetRecentErrMsg. The text names the
 * argument, its value and the rule. ACL_ERROR_RT_* statuses also enter the last-error slot. */
int art_fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same, for the few ACL_ERROR_RT_* failures that the vendor keeps out of that slot. */
int art_fail_unrecorded(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The analyzer sees one file at a time, and would assume that a failure can return 0. */
#ifdef __clang_analyzer__
#define art_fail(status, ...) (art_fail(status, __VA_ARGS__), (int)(status))
#endif

/* Returns `status` from the calling function, naming the pointer, if it is NULL. */
#define ART_REQUIRE(pointer, status) \
    if (!(pointer)) return art_fail(status, "%s is NULL", #pointer)

/* Returns from the calling function if `step`, which has left its own message, fails. */
#define ART_TRY(step)                  \
    do {                               \
        const int failure_ = (step);   \
        if (failure_) return failure_; \
    } while (0)

/* The same for a failed allocation of our own. */
int art_fail_no_memory(int status);

/* ACL_SUCCESS, unless this process was forked from one with an open device. */
aclError art_check_not_forked(void);

/* Around code that may block or re-enter the library, such as a user's callback. */
void art_unlock(void);
void art_lock(void);

#endif
