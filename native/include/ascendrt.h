/* What ascendrt adds to AscendCL: test isolation, plain C kernels, findings and injected faults. */
#ifndef ASCENDRT_H
#define ASCENDRT_H

#include "acl/acl.h"

ASCENDRT_BEGIN_DECLS

/* Discards every device, allocation, handle and finding, forgets aclInit's configuration, and
 * reads the ASCENDRT_* settings again. Queued work is dropped and running kernels are abandoned.
 * A bad setting gives ACL_ERROR_INVALID_PARAM, here and from every call until the next reset. */
aclError ascendrtReset(void);

/* One block of a kernel. `args` is the launch's own copy of the arguments. */
typedef void (*ascendrtKernel)(const void *args, uint32_t block, uint32_t numBlocks);

typedef enum ascendrtAccess {
    ASCENDRT_ACCESS_READ = 1,
    ASCENDRT_ACCESS_WRITE = 2,
    ASCENDRT_ACCESS_READ_WRITE = 3,
} ascendrtAccess;

/* Device memory that a kernel touches. */
typedef struct ascendrtSpan {
    const char *name; /* for messages; may be NULL */
    const void *ptr;
    size_t size;
    ascendrtAccess access;
} ascendrtSpan;

/* Queues `kernel` to run once for each of 1 to 65535 blocks, on the runtime's threads.
 *
 * `name` (for messages; may be NULL), `args` and `spans` are copied. Spans are optional: with them
 * the pointers are validated and the checker knows what the kernel touches. A bad span, a trap,
 * a failed assert or a wild pointer gives ACL_ERROR_RT_VECTOR_CORE_EXCEPTION at the next wait. */
aclError ascendrtLaunchKernel(const char *name, ascendrtKernel kernel, uint32_t numBlocks,
                              aclrtStream stream, ASCENDRT_READS(argsSize) const void *args,
                              size_t argsSize, ASCENDRT_ARRAY(numSpans) const ascendrtSpan *spans,
                              size_t numSpans);

/* A place in the user's program. The strings are empty, never NULL, where nothing is known. */
typedef struct ascendrtSite {
    const char *call; /* the function or kernel that was called there */
    const char *file; /* the source file; without debug information, symbol and offset */
    uint32_t line;    /* 0 without debug information */
} ascendrtSite;

/* One mistake that the checker saw. The strings live until the findings are cleared. */
typedef struct ascendrtFinding {
    const char *kind;   /* such as "stream-race" */
    const char *report; /* the text that went to stderr */
    int32_t isError;    /* 0 for a warning */
    uint64_t count;     /* how often it happened at these sites */
    ascendrtSite site;  /* where the mistake was made */
    ascendrtSite other; /* the earlier call that it conflicts with */
    ascendrtSite allocated;
    uint64_t allocation; /* the allocation's number, from 1; 0 if there is none */
    uint64_t offset;     /* the bytes concerned, within the allocation */
    uint64_t size;
} ascendrtFinding;

aclError ascendrtGetFindingCount(ASCENDRT_OUT size_t *count);
aclError ascendrtGetFinding(size_t index, ASCENDRT_OUT ascendrtFinding *finding);

/* Consumes the findings so far: they no longer fail `ascendrt run --check`. */
aclError ascendrtClearFindings(void);

/* Makes the checks of process exit now: leaks, and streams whose work cannot finish. */
aclError ascendrtCheckLeaks(void);

/* Replaces the fault rules, which have the syntax of ASCENDRT_FAIL, and counts calls from zero.
 * NULL or "" removes them. */
aclError ascendrtInjectFaults(const char *rules);

/* How many calls and tasks the current rules have failed. */
aclError ascendrtGetInjectedFaultCount(ASCENDRT_OUT uint64_t *count);

ASCENDRT_END_DECLS

#endif
