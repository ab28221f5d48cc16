/* The bounds-checked copy and fill that programs take from libc_sec. */
#ifndef ASCENDRT_SECUREC_H
#define ASCENDRT_SECUREC_H

#include <stddef.h>

#include "ascendrt/marks.h"

#ifndef EOK
#define EOK 0
#endif

ASCENDRT_BEGIN_DECLS

typedef int errno_t;

/* Both return EOK; or EINVAL for a NULL pointer, or ERANGE if `destMax` is 0 or below `count`,
 * and then write nothing. */
int memcpy_s(ASCENDRT_WRITES(count) void *dest, size_t destMax,
             ASCENDRT_READS(count) const void *src, size_t count);
int memset_s(ASCENDRT_WRITES(count) void *dest, size_t destMax, int c, size_t count);

ASCENDRT_END_DECLS

#endif
