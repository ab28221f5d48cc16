/* Built-in compute tasks. Include acl_rt.h instead. */
#ifndef ASCENDRT_ACL_RT_TASKS_H
#define ASCENDRT_ACL_RT_TASKS_H

#include "acl_rt_types.h"

ASCENDRT_BEGIN_DECLS

/* dst[i] = kind(dst[i], src[i]) over `count` bytes. Integers wrap; EQUAL stores 1 or 0. */
aclError aclrtReduceAsync(ASCENDRT_DEVICE void *dst, ASCENDRT_DEVICE const void *src,
                          uint64_t count, aclrtReduceKind kind, aclDataType type,
                          aclrtStream stream, ASCENDRT_ADDRESS void *reserve);

/* Philox4x32-10, keyed by the seed, from a 16-byte counter in device memory that the task advances.
 * Uniform values lie in [min, max), truncated normal ones within two standard deviations. A dropout
 * mask has a 1 for each element that is kept, lowest bit first.
 * Despite the const, the call overwrites taskInfo->dataType, as the vendor's does. */
aclError aclrtRandomNumAsync(ASCENDRT_IN const aclrtRandomNumTaskInfo *taskInfo, aclrtStream stream,
                             ASCENDRT_ADDRESS void *reserve);

ASCENDRT_END_DECLS

#endif
