/* Launching users' kernels. */
#ifndef ART_RUNTIME_LAUNCH_H
#define ART_RUNTIME_LAUNCH_H

#include "ascendrt.h"

typedef struct art_launch {
    const char *name;
    ascendrtKernel kernel;
    uint32_t blocks;
    const void *args; /* the copy is aligned to 64 bytes and counts as global memory */
    size_t args_size;
    const ascendrtSpan *spans;
    size_t span_count;
    aclrtFuncHandle function; /* for exception callbacks, if the kernel came from a binary */
    /* If set, adjusts the copied arguments before any block sees them. */
    void (*relocate)(void *args, const void *context);
    const void *relocate_context;
} art_launch;

/* Checks the stream handle, the block count, the context and its state, and queues the kernel. */
aclError art_launch_kernel(aclrtStream stream, const art_launch *launch);

#endif
