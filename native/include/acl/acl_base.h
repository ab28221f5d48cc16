/* Basic types and statuses. */
#ifndef ASCENDRT_ACL_BASE_H
#define ASCENDRT_ACL_BASE_H

#include "acl_base_mdl.h"
#include "acl_base_rt.h"

#endif
