/* Element-wise multiplication. Shapes broadcast and types are promoted. */
#ifndef ASCENDRT_ACLNN_MUL_H
#define ASCENDRT_ACLNN_MUL_H

#include "../aclnn/aclnn_base.h"
#include "aclnn_util.h"

ASCENDRT_BEGIN_DECLS

/* out = self * other */
aclnnStatus aclnnMulGetWorkspaceSize(const aclTensor *self, const aclTensor *other, aclTensor *out,
                                     ASCENDRT_OUT uint64_t *workspaceSize,
                                     ASCENDRT_OUT aclOpExecutor **executor);
aclnnStatus aclnnMul(ASCENDRT_DEVICE void *workspace, uint64_t workspaceSize,
                     aclOpExecutor *executor, aclrtStream stream);

/* The same with a scalar. */
aclnnStatus aclnnMulsGetWorkspaceSize(const aclTensor *self, const aclScalar *other, aclTensor *out,
                                      ASCENDRT_OUT uint64_t *workspaceSize,
                                      ASCENDRT_OUT aclOpExecutor **executor);
aclnnStatus aclnnMuls(ASCENDRT_DEVICE void *workspace, uint64_t workspaceSize,
                      aclOpExecutor *executor, aclrtStream stream);

/* selfRef *= other */
aclnnStatus aclnnInplaceMulGetWorkspaceSize(aclTensor *selfRef, const aclTensor *other,
                                            ASCENDRT_OUT uint64_t *workspaceSize,
                                            ASCENDRT_OUT aclOpExecutor **executor);
aclnnStatus aclnnInplaceMul(ASCENDRT_DEVICE void *workspace, uint64_t workspaceSize,
                            aclOpExecutor *executor, aclrtStream stream);

/* The same with a scalar. */
aclnnStatus aclnnInplaceMulsGetWorkspaceSize(aclTensor *selfRef, const aclScalar *other,
                                             ASCENDRT_OUT uint64_t *workspaceSize,
                                             ASCENDRT_OUT aclOpExecutor **executor);
aclnnStatus aclnnInplaceMuls(ASCENDRT_DEVICE void *workspace, uint64_t workspaceSize,
                             aclOpExecutor *executor, aclrtStream stream);

ASCENDRT_END_DECLS

#endif
