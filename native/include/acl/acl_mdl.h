/* Programs include this file; ascendrt does not run models. */
#ifndef ASCENDRT_ACL_MDL_H
#define ASCENDRT_ACL_MDL_H

#include "acl_rt.h"

#define ACL_MODEL_STREAM_FLAG_HEAD 0x00000000U
#define ACL_MODEL_STREAM_FLAG_DEFAULT 0x7FFFFFFFU

#endif
