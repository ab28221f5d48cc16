/* What stands behind the handles of tensors and scalars. */
#ifndef ART_NN_OBJECTS_H
#define ART_NN_OBJECTS_H

#include "aclnn/aclnn_base.h"
#include "aclnn/opdev/op_errno.h"
#include "runtime/handle.h"

typedef struct art_tensor {
    aclDataType type;
    aclFormat format;
    void *data;
    int64_t offset;
    size_t rank, storage_rank;
    int64_t *dims, *strides, *storage_dims; /* all within `arrays` */
    int64_t arrays[];
} art_tensor;

typedef struct art_scalar {
    aclDataType type;
    char value[16];
} art_scalar;

extern const art_handle_kind art_tensor_kind, art_scalar_kind;

/* The status and message for a handle that art_handle_get refused. */
static inline aclnnStatus art_nn_bad_handle(const art_handle_kind *kind, const char *argument,
                                            const void *handle)
{
    const aclnnStatus status = handle ? ACLNN_ERR_PARAM_INVALID : ACLNN_ERR_PARAM_NULLPTR;
    art_handle_fail(status, kind, argument, handle);
    return status;
}

/* Closes a handle and frees its object. NULL is accepted. */
aclnnStatus art_nn_destroy(const art_handle_kind *kind, const char *argument, const void *handle);

#endif
