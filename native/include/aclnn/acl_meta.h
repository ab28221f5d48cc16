/* The objects that aclnn operators take: tensors, scalars and executors. */
#ifndef ASCENDRT_ACLNN_ACL_META_H
#define ASCENDRT_ACLNN_ACL_META_H

#ifdef __cplusplus
#include <cstdint>
#include <cstdlib>
#endif

/* The acl/ headers may be the vendor's own, which know nothing of the marks. */
#include "acl/acl_base.h"
#include "ascendrt/marks.h"

ASCENDRT_BEGIN_DECLS

typedef int32_t aclnnStatus;
typedef struct aclOpExecutor aclOpExecutor;
typedef struct aclTensor aclTensor;
typedef struct aclScalar aclScalar;
typedef struct aclIntArray aclIntArray;
typedef struct aclFloatArray aclFloatArray;
typedef struct aclBoolArray aclBoolArray;
typedef struct aclTensorList aclTensorList;
typedef struct aclScalarList aclScalarList;

#ifdef __cplusplus
constexpr aclnnStatus OK = 0;
#endif

/* A view of borrowed device memory; the arrays are copied. Element (i, j, ...) is number
 * offset + i * stride[0] + j * stride[1] + ... from `tensorData`. A NULL stride means row-major. */
aclTensor *aclCreateTensor(ASCENDRT_ARRAY(viewDimsNum) const int64_t *viewDims,
                           uint64_t viewDimsNum, aclDataType dataType,
                           ASCENDRT_ARRAY(viewDimsNum) const int64_t *stride, int64_t offset,
                           aclFormat format,
                           ASCENDRT_ARRAY(storageDimsNum) const int64_t *storageDims,
                           uint64_t storageDimsNum, ASCENDRT_DEVICE void *tensorData);
aclnnStatus aclDestroyTensor(const aclTensor *tensor);

/* The value is copied. */
aclScalar *aclCreateScalar(ASCENDRT_SCALAR(dataType) void *value, aclDataType dataType);
aclnnStatus aclDestroyScalar(const aclScalar *scalar);

/* These arrays belong to the caller: delete[] them, or in C, free() them. */
aclnnStatus aclGetViewShape(const aclTensor *tensor,
                            ASCENDRT_ARRAY_OUT(viewDimsNum) int64_t **viewDims,
                            ASCENDRT_OUT uint64_t *viewDimsNum);
aclnnStatus aclGetViewStrides(const aclTensor *tensor,
                              ASCENDRT_ARRAY_OUT(stridesNum) int64_t **stridesValue,
                              ASCENDRT_OUT uint64_t *stridesNum);
aclnnStatus aclGetStorageShape(const aclTensor *tensor,
                               ASCENDRT_ARRAY_OUT(storageDimsNum) int64_t **storageDims,
                               ASCENDRT_OUT uint64_t *storageDimsNum);

aclnnStatus aclGetViewOffset(const aclTensor *tensor, ASCENDRT_OUT int64_t *offset);
aclnnStatus aclGetFormat(const aclTensor *tensor, ASCENDRT_OUT aclFormat *format);
aclnnStatus aclGetDataType(const aclTensor *tensor, ASCENDRT_OUT aclDataType *dataType);

/* Running an executor destroys it, unless it was made repeatable. */
aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor *executor);
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor *executor);

ASCENDRT_END_DECLS

#endif
