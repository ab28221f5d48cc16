/* The kernels of fat binaries. */
#ifndef ART_RUNTIME_BINARY_H
#define ART_RUNTIME_BINARY_H

#include "ascendrt/block.h"

typedef struct art_function {
    const char *name;
    const ascendrt_binary_kernel *kernel;
    aclrtFuncHandle handle;
    struct art_function *next; /* of the same binary */
} art_function;

/* Fails with ACL_ERROR_RT_INVALID_HANDLE unless `handle` is a live function. */
aclError art_function_get(aclrtFuncHandle handle, const art_function **function);

#endif
