/* Programs include this file; ascendrt does not run single-operator models. */
#ifndef ASCENDRT_ACL_OP_H
#define ASCENDRT_ACL_OP_H

#include "acl_rt.h"

#endif
