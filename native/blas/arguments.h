/* Checks and conversions that aclblas routines share. Failures leave a message. */
#ifndef ART_BLAS_ARGUMENTS_H
#define ART_BLAS_ARGUMENTS_H

#include <inttypes.h>

#include "blas/handle.h"
#include "kernels/level1.h"

/* Returns INVALID_VALUE from the calling function, with the integer's name, its value and the
 * rule, unless the relation holds: ART_BLAS_NEED(incx, !=, 0). */
#define ART_BLAS_NEED(value, relation, bound)                                                   \
    if (!((value)relation(bound)))                                                              \
    return art_fail(BLAS_INVALID, "%s=%" PRId64 ", need %s %" PRId64, #value, (int64_t)(value), \
                    #relation, (int64_t)(bound))

/* Returns NOT_SUPPORTED from the calling function unless the two aclDataTypes are the same. */
#define ART_BLAS_NEED_TYPE(type, needed)                                                  \
    if ((type) != (needed))                                                               \
    return art_fail(BLAS_UNSUPPORTED, "%s=%d, need %s (%d)", #type, (int)(type), #needed, \
                    (int)(needed))

/* Gives NOT_SUPPORTED unless `type` is ACL_FLOAT, ACL_FLOAT16 or ACL_BF16. */
aclblasStatus_t art_blas_element_of(const char *name, aclDataType type, art_element *element);

/* As aclrtPointerGetAttributes sees it, so managed memory is not on the device. */
bool art_blas_on_device(const void *pointer);

/* Reads an argument that must be on the host, and not NULL. Otherwise gives INVALID_VALUE. */
aclblasStatus_t art_blas_read_host(const char *name, const void *from, void *to, size_t size);

/* For a float that may be in either place. On the host it is read now and the span is unused;
 * on the device, the task will find it through the span. */
art_span art_blas_read_or_span(const char *name, const void *from, float *to);

/* Copies between the host and an argument in either place: at once, and outside stream order. */
aclError art_blas_fetch(const char *name, const void *from, void *to, size_t size);
aclError art_blas_clear(const char *name, void *to, size_t size);

/* Whether the user chose an Atlas A2 or A3, and so wants to hear of what goes wrong only there. */
bool art_blas_user_chose_a2(void);

#endif
