/* The two phases that all element-wise operators share. */
#ifndef ART_NN_EXECUTOR_H
#define ART_NN_EXECUTOR_H

#include "kernels/elementwise.h"
#include "nn/objects.h"

/* The forms that an operator may take, as bits. */
enum { ART_WITH_ALPHA = 1, ART_WITH_SCALAR = 2, ART_IN_PLACE = 4 };

typedef struct art_operator_call {
    art_operation operation;
    unsigned form;
    const void *self, *other, *alpha, *out; /* handles, as yet unchecked */
    uint64_t *workspaceSize;
    aclOpExecutor **executor;
} art_operator_call;

aclnnStatus art_operator_prepare(const art_operator_call *call);
aclnnStatus art_operator_launch(aclOpExecutor *executor, aclrtStream stream);

#endif
