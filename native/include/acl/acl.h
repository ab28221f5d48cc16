/* The header that AscendCL programs include. */
#ifndef ASCENDRT_ACL_H
#define ASCENDRT_ACL_H

#include "acl_mdl.h"
#include "acl_op.h"
#include "acl_rt.h"
#include "acl_rt_allocator.h"

#endif
