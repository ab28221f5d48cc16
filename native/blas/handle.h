/* The aclblas handle, and how a routine submits work through it.
 * Every function that returns a status leaves a message when it fails. */
#ifndef ART_BLAS_HANDLE_H
#define ART_BLAS_HANDLE_H

#include "cann_ops_blas.h"
#include "runtime/gate.h"

/* Short names, so that a list of checks reads as a table. */
#define BLAS_OK ACLBLAS_STATUS_SUCCESS
#define BLAS_NO_HANDLE ACLBLAS_STATUS_HANDLE_IS_NULLPTR
#define BLAS_UNINITIALIZED ACLBLAS_STATUS_NOT_INITIALIZED
#define BLAS_INVALID ACLBLAS_STATUS_INVALID_VALUE
#define BLAS_UNSUPPORTED ACLBLAS_STATUS_NOT_SUPPORTED
#define BLAS_NO_MEMORY ACLBLAS_STATUS_ALLOC_FAILED
#define BLAS_FAILED ACLBLAS_STATUS_EXECUTION_FAILED
#define BLAS_INTERNAL ACLBLAS_STATUS_INTERNAL_ERROR

/* Gives `failure` unless the handle is live. The functions below need a live one, but for
 * art_blas_queue, which takes NULL for the default stream. */
aclblasStatus_t art_blas_check_handle(aclblasHandle_t handle, aclblasStatus_t failure);

/* Queues the work on the handle's stream. Gives `failure` if the thread has no context, or the
 * stream is stale or another context's. */
aclblasStatus_t art_blas_queue(aclblasHandle_t handle, aclblasStatus_t failure,
                               const art_work *work);

/* For the routines of Atlas A2 that block. They allocate `temporary_bytes` on the device first, so
 * no context or no room gives ALLOC_FAILED. A failed wait gives INTERNAL_ERROR. */
aclblasStatus_t art_blas_run(aclblasHandle_t handle, size_t temporary_bytes, const art_work *work);

/* The least that such a routine allocates. */
enum { ART_BLAS_TEMPORARY = 32 };

/* Gives `failure` unless the handle's workspace holds `bytes`. */
aclblasStatus_t art_blas_check_workspace(aclblasHandle_t handle, size_t bytes,
                                         aclblasStatus_t failure);

/* What hardware would write of a workspace that the caller supplied. Our kernels need none, but
 * with this span a freed or shared one is found out. */
art_span art_blas_workspace_span(aclblasHandle_t handle, size_t bytes);

#endif
