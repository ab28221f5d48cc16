/* Programs include this file; ascendrt has no tensor descriptors to declare in it. */
#ifndef ASCENDRT_ACL_BASE_MDL_H
#define ASCENDRT_ACL_BASE_MDL_H

#include "acl_base_rt.h"

#endif
