/* Copies, for the calls that make several. */
#ifndef ART_RUNTIME_COPY_H
#define ART_RUNTIME_COPY_H

#include "runtime/call.h"

/* `rows` runs of `width` bytes, one every pitch. */
typedef struct art_copy {
    void *dst;
    const void *src;
    size_t width, rows, dst_pitch, src_pitch;
} art_copy;

static inline art_copy art_flat_copy(void *dst, const void *src, size_t bytes)
{
    return (art_copy){dst, src, bytes, 1, bytes, bytes};
}

/* Fails as art_copy_now would for bad memory, but copies nothing. */
aclError art_check_copy(const art_copy *copy);

aclError art_copy_now(const art_copy *copy);

/* Queues it; but between pageable memory and a device, drains the stream and then copies.
 * `direction` is a resolved kind. */
aclError art_copy_async(const art_copy *copy, aclrtMemcpyKind direction, aclrtStream stream);

#endif
