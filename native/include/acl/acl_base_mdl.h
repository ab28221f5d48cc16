/* Tensor descriptors. Include acl_base.h instead. */
#ifndef ASCENDRT_ACL_BASE_MDL_H
#define ASCENDRT_ACL_BASE_MDL_H

#include "acl_base_rt.h"

ASCENDRT_BEGIN_DECLS

typedef struct aclTensorDesc aclTensorDesc;

/* A descriptor holds a type, a format and a shape, in which a negative length is unknown. */
aclTensorDesc *aclCreateTensorDesc(aclDataType dataType, int numDims,
                                   ASCENDRT_ARRAY(numDims) const int64_t *dims, aclFormat format);
void aclDestroyTensorDesc(const aclTensorDesc *desc);
aclDataType aclGetTensorDescType(const aclTensorDesc *desc);
aclFormat aclGetTensorDescFormat(const aclTensorDesc *desc);
size_t aclGetTensorDescNumDims(const aclTensorDesc *desc);
int64_t aclGetTensorDescDim(const aclTensorDesc *desc, size_t index);
aclError aclGetTensorDescDimV2(const aclTensorDesc *desc, size_t index,
                               ASCENDRT_OUT int64_t *dimSize);

/* Elements and bytes; 0 if a length is unknown or the product overflows. */
size_t aclGetTensorDescElementCount(const aclTensorDesc *desc);
size_t aclGetTensorDescSize(const aclTensorDesc *desc);

/* Only checks its arguments: the data is for single-operator models, which ascendrt leaves out. */
aclError aclSetTensorConst(aclTensorDesc *desc, ASCENDRT_READS(length) void *dataBuffer,
                           size_t length);

ASCENDRT_END_DECLS

#endif
