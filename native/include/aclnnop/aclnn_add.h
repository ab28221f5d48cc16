/* Element-wise addition. Shapes broadcast and types are promoted. */
#ifndef ASCENDRT_ACLNN_ADD_H
#define ASCENDRT_ACLNN_ADD_H

#include "../aclnn/aclnn_base.h"
#include "aclnn_util.h"

ASCENDRT_BEGIN_DECLS

/* out = self + alpha * other */
aclnnStatus aclnnAddGetWorkspaceSize(const aclTensor *self, const aclTensor *other,
                                     const aclScalar *alpha, aclTensor *out,
                                     ASCENDRT_OUT uint64_t *workspaceSize,
                                     ASCENDRT_OUT aclOpExecutor **executor);
aclnnStatus aclnnAdd(ASCENDRT_DEVICE void *workspace, uint64_t workspaceSize,
                     aclOpExecutor *executor, aclrtStream stream);

/* The same with a scalar. */
aclnnStatus aclnnAddsGetWorkspaceSize(const aclTensor *self, const aclScalar *other,
                                      const aclScalar *alpha, aclTensor *out,
                                      ASCENDRT_OUT uint64_t *workspaceSize,
                                      ASCENDRT_OUT aclOpExecutor **executor);
aclnnStatus aclnnAdds(ASCENDRT_DEVICE void *workspace, uint64_t workspaceSize,
                      aclOpExecutor *executor, aclrtStream stream);

/* selfRef += alpha * other */
aclnnStatus aclnnInplaceAddGetWorkspaceSize(const aclTensor *selfRef, const aclTensor *other,
                                            const aclScalar *alpha,
                                            ASCENDRT_OUT uint64_t *workspaceSize,
                                            ASCENDRT_OUT aclOpExecutor **executor);
aclnnStatus aclnnInplaceAdd(ASCENDRT_DEVICE void *workspace, uint64_t workspaceSize,
                            aclOpExecutor *executor, aclrtStream stream);

/* The same with a scalar. */
aclnnStatus aclnnInplaceAddsGetWorkspaceSize(const aclTensor *selfRef, const aclScalar *other,
                                             const aclScalar *alpha,
                                             ASCENDRT_OUT uint64_t *workspaceSize,
                                             ASCENDRT_OUT aclOpExecutor **executor);
aclnnStatus aclnnInplaceAdds(ASCENDRT_DEVICE void *workspace, uint64_t workspaceSize,
                             aclOpExecutor *executor, aclrtStream stream);

ASCENDRT_END_DECLS

#endif
