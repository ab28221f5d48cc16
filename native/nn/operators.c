/* The element-wise operators. Each names an operation and its form; the rest is shared. */
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_mul.h"
#include "nn/executor.h"

/* The body of a first call. */
#define PREPARE(operation, form, self, other, alpha, out) \
    ART_ENTER(ACLNN_ERR_INNER_CREATE_EXECUTOR);           \
    return art_operator_prepare(                          \
        &(art_operator_call){operation, form, self, other, alpha, out, workspaceSize, executor})

/* Defines a second call. They differ only in name: the executor knows what to do. */
#define LAUNCHER(name)                                                                 \
    aclnnStatus name(void *workspace, uint64_t workspaceSize, aclOpExecutor *executor, \
                     aclrtStream stream)                                               \
    {                                                                                  \
        ART_ENTER(ACLNN_ERR_RUNTIME_ERROR);                                            \
        (void)workspace;                                                               \
        (void)workspaceSize;                                                           \
        return art_operator_launch(executor, stream);                                  \
    }

aclnnStatus aclnnAddGetWorkspaceSize(const aclTensor *self, const aclTensor *other,
                                     const aclScalar *alpha, aclTensor *out,
                                     uint64_t *workspaceSize, aclOpExecutor **executor)
{
    PREPARE(ART_OPERATION_ADD_SCALED, ART_WITH_ALPHA, self, other, alpha, out);
}

aclnnStatus aclnnAddsGetWorkspaceSize(const aclTensor *self, const aclScalar *other,
                                      const aclScalar *alpha, aclTensor *out,
                                      uint64_t *workspaceSize, aclOpExecutor **executor)
{
    PREPARE(ART_OPERATION_ADD_SCALED, ART_WITH_ALPHA | ART_WITH_SCALAR, self, other, alpha, out);
}

aclnnStatus aclnnInplaceAddGetWorkspaceSize(const aclTensor *selfRef, const aclTensor *other,
                                            const aclScalar *alpha, uint64_t *workspaceSize,
                                            aclOpExecutor **executor)
{
    PREPARE(ART_OPERATION_ADD_SCALED, ART_WITH_ALPHA | ART_IN_PLACE, selfRef, other, alpha,
            selfRef);
}

aclnnStatus aclnnInplaceAddsGetWorkspaceSize(const aclTensor *selfRef, const aclScalar *other,
                                             const aclScalar *alpha, uint64_t *workspaceSize,
                                             aclOpExecutor **executor)
{
    PREPARE(ART_OPERATION_ADD_SCALED, ART_WITH_ALPHA | ART_WITH_SCALAR | ART_IN_PLACE, selfRef,
            other, alpha, selfRef);
}

aclnnStatus aclnnMulGetWorkspaceSize(const aclTensor *self, const aclTensor *other, aclTensor *out,
                                     uint64_t *workspaceSize, aclOpExecutor **executor)
{
    PREPARE(ART_OPERATION_MULTIPLY, 0, self, other, NULL, out);
}

aclnnStatus aclnnMulsGetWorkspaceSize(const aclTensor *self, const aclScalar *other, aclTensor *out,
                                      uint64_t *workspaceSize, aclOpExecutor **executor)
{
    PREPARE(ART_OPERATION_MULTIPLY, ART_WITH_SCALAR, self, other, NULL, out);
}

aclnnStatus aclnnInplaceMulGetWorkspaceSize(aclTensor *selfRef, const aclTensor *other,
                                            uint64_t *workspaceSize, aclOpExecutor **executor)
{
    PREPARE(ART_OPERATION_MULTIPLY, ART_IN_PLACE, selfRef, other, NULL, selfRef);
}

aclnnStatus aclnnInplaceMulsGetWorkspaceSize(aclTensor *selfRef, const aclScalar *other,
                                             uint64_t *workspaceSize, aclOpExecutor **executor)
{
    PREPARE(ART_OPERATION_MULTIPLY, ART_WITH_SCALAR | ART_IN_PLACE, selfRef, other, NULL, selfRef);
}

LAUNCHER(aclnnAdd)
LAUNCHER(aclnnAdds)
LAUNCHER(aclnnInplaceAdd)
LAUNCHER(aclnnInplaceAdds)
LAUNCHER(aclnnMul)
LAUNCHER(aclnnMuls)
LAUNCHER(aclnnInplaceMul)
LAUNCHER(aclnnInplaceMuls)
