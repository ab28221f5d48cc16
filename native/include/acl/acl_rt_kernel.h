/* Kernel binaries and built-in compute tasks. Include acl_rt.h instead. */
#ifndef ASCENDRT_ACL_RT_KERNEL_H
#define ASCENDRT_ACL_RT_KERNEL_H

#include "acl_rt_types.h"

ASCENDRT_BEGIN_DECLS

ASCENDRT_END_DECLS

#endif
