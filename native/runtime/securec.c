/* These are C library functions on host memory, not calls of the runtime: they take no lock and
 * leave no message, so kernels and signal handlers may use them. */
#include "securec.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

/* A size above PTRDIFF_MAX is a negative number that was converted. */
static int check_destination(const void *dest, size_t destMax, size_t count)
{
    if (destMax == 0 || destMax > PTRDIFF_MAX) return ERANGE;
    if (!dest) return EINVAL;
    return count > destMax ? ERANGE : EOK;
}

int memcpy_s(void *dest, size_t destMax, const void *src, size_t count)
{
    const int status = src ? check_destination(dest, destMax, count) : EINVAL;
    if (status == EOK) memmove(dest, src, count);
    return status;
}

int memset_s(void *dest, size_t destMax, int c, size_t count)
{
    const int status = check_destination(dest, destMax, count);
    if (status == EOK) memset(dest, c, count);
    return status;
}
