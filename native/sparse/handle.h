/* The aclsparse handle, and what every routine does with it. */
#ifndef ART_SPARSE_HANDLE_H
#define ART_SPARSE_HANDLE_H

#include "cann_ops_sparse.h"
#include "runtime/gate.h"

#define ART_SPARSE_INVALID(...) art_fail(ACL_SPARSE_STATUS_INVALID_VALUE, __VA_ARGS__)
#define ART_SPARSE_REQUIRE(pointer) ART_REQUIRE(pointer, ACL_SPARSE_STATUS_INVALID_VALUE)

/* Fails unless the handle is live. The other two need one that is. */
aclsparseStatus_t art_sparse_check_handle(aclsparseHandle_t handle);

aclrtStream art_sparse_stream(aclsparseHandle_t handle);

/* Queues the work on the handle's stream. */
aclsparseStatus_t art_sparse_submit(aclsparseHandle_t handle, const art_work *work);

#endif
