/* aclsparse: banded solvers on device memory. */
#ifndef ASCENDRT_CANN_OPS_SPARSE_H
#define ASCENDRT_CANN_OPS_SPARSE_H

#include <stdint.h>
#include <unistd.h>

#include "acl/acl_base_rt.h"

ASCENDRT_BEGIN_DECLS

typedef enum aclsparseAction_t {
    ACL_SPARSE_ACTION_SYMBOLIC = 0,
    ACL_SPARSE_ACTION_NUMERIC = 1,
} aclsparseAction_t;

typedef enum aclsparseCsr2CscAlg_t {
    ACL_SPARSE_CSR2CSC_ALG_DEFAULT = 0,
    ACL_SPARSE_CSR2CSC_ALG1 = 1,
} aclsparseCsr2CscAlg_t;

typedef enum aclsparseDenseToSparseAlg_t {
    ACL_SPARSE_DENSETOSPARSE_ALG_DEFAULT = 0,
} aclsparseDenseToSparseAlg_t;

typedef enum aclsparseDiagType_t {
    ACL_SPARSE_DIAG_TYPE_NON_UNIT = 0,
    ACL_SPARSE_DIAG_TYPE_UNIT = 1,
} aclsparseDiagType_t;

typedef enum aclsparseDirection_t {
    ACL_SPARSE_DIRECTION_ROW = 0,
    ACL_SPARSE_DIRECTION_COLUMN = 1,
} aclsparseDirection_t;

typedef enum aclsparseFillMode_t {
    ACL_SPARSE_FILL_MODE_LOWER = 0,
    ACL_SPARSE_FILL_MODE_UPPER = 1,
} aclsparseFillMode_t;

typedef enum aclsparseFormat_t {
    ACL_SPARSE_FORMAT_COO = 0,
    ACL_SPARSE_FORMAT_CSR = 1,
    ACL_SPARSE_FORMAT_CSC = 2,
    ACL_SPARSE_FORMAT_BLOCKED_ELL = 3,
    ACL_SPARSE_FORMAT_SLICED_ELL = 4,
    ACL_SPARSE_FORMAT_BSR = 5,
} aclsparseFormat_t;

typedef enum aclsparseIndexBase_t {
    ACL_SPARSE_INDEX_BASE_ZERO = 0,
    ACL_SPARSE_INDEX_BASE_ONE = 1,
} aclsparseIndexBase_t;

typedef enum aclsparseIndexType_t {
    ACL_SPARSE_INDEX_32I = 0,
    ACL_SPARSE_INDEX_64I = 1,
} aclsparseIndexType_t;

typedef enum aclsparseMatrixType_t {
    ACL_SPARSE_MATRIX_TYPE_GENERAL = 0,
    ACL_SPARSE_MATRIX_TYPE_SYMMETRIC = 1,
    ACL_SPARSE_MATRIX_TYPE_HERMITIAN = 2,
    ACL_SPARSE_MATRIX_TYPE_TRIANGULAR = 3,
} aclsparseMatrixType_t;

typedef enum aclsparseOperation_t {
    ACL_SPARSE_OP_NON_TRANSPOSE = 0,
    ACL_SPARSE_OP_TRANSPOSE = 1,
    ACL_SPARSE_OP_CONJUGATE_TRANSPOSE = 2,
} aclsparseOperation_t;

typedef enum aclsparseOrder_t {
    ACL_SPARSE_ORDER_ROW = 0,
    ACL_SPARSE_ORDER_COL = 1,
} aclsparseOrder_t;

typedef enum aclsparsePointerMode_t {
    ACL_SPARSE_POINTER_MODE_HOST = 0,
    ACL_SPARSE_POINTER_MODE_DEVICE = 1,
} aclsparsePointerMode_t;

typedef enum aclsparseSDDMMAlg_t {
    ACL_SPARSE_SDDMM_ALG_DEFAULT = 0,
} aclsparseSDDMMAlg_t;

typedef enum aclsparseSpMMAlg_t {
    ACL_SPARSE_SPMM_ALG_DEFAULT = 0,
    ACL_SPARSE_SPMM_CSR_ALG1 = 1,
    ACL_SPARSE_SPMM_CSR_FP32_HIGH_PRECISION_ALG = 2,
} aclsparseSpMMAlg_t;

typedef enum aclsparseSpMVAlg_t {
    ACL_SPARSE_SPMV_ALG_DEFAULT = 0,
    ACL_SPARSE_SPMV_COO_ALG1 = 1,
    ACL_SPARSE_SPMV_COO_ALG2 = 2,
    ACL_SPARSE_SPMV_CSR_ALG1 = 3,
    ACL_SPARSE_SPMV_CSR_ALG2 = 4,
    ACL_SPARSE_SPMV_SELL_ALG1 = 5,
} aclsparseSpMVAlg_t;

typedef enum aclsparseSpMVOpAlg_t {
    ACL_SPARSE_SPMVOP_ALG_DEFAULT = 0,
    ACL_SPARSE_SPMVOP_ALG1 = 1,
    ACL_SPARSE_SPMVOP_ALG2 = 2,
} aclsparseSpMVOpAlg_t;

typedef enum aclsparseSpMatAttribute_t {
    ACL_SPARSE_SPMAT_FILL_MODE = 0,
    ACL_SPARSE_SPMAT_DIAG_TYPE = 1,
} aclsparseSpMatAttribute_t;

typedef enum aclsparseSpSMAlg_t {
    ACL_SPARSE_SPSM_ALG_DEFAULT = 0,
} aclsparseSpSMAlg_t;

typedef enum aclsparseSpSVAlg_t {
    ACL_SPARSE_SPSV_ALG_DEFAULT = 0,
} aclsparseSpSVAlg_t;

typedef enum aclsparseSpSVUpdate_t {
    ACL_SPARSE_SPSV_UPDATE_GENERAL = 0,
    ACL_SPARSE_SPSV_UPDATE_DIAGONAL = 1,
} aclsparseSpSVUpdate_t;

typedef enum aclsparseSparseToDenseAlg_t {
    ACL_SPARSE_SPARSETODENSE_ALG_DEFAULT = 0,
} aclsparseSparseToDenseAlg_t;

typedef enum aclsparseStatus_t {
    ACL_SPARSE_STATUS_SUCCESS = 0,
    ACL_SPARSE_STATUS_NOT_INITIALIZED = 1,
    ACL_SPARSE_STATUS_ALLOC_FAILED = 2,
    ACL_SPARSE_STATUS_INVALID_VALUE = 3,
    ACL_SPARSE_STATUS_ARCH_MISMATCH = 4,
    ACL_SPARSE_STATUS_EXECUTION_FAILED = 5,
    ACL_SPARSE_STATUS_INTERNAL_ERROR = 6,
    ACL_SPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED = 7,
    ACL_SPARSE_STATUS_NOT_SUPPORTED = 8,
    ACL_SPARSE_STATUS_INSUFFICIENT_RESOURCES = 9,
    ACL_SPARSE_STATUS_HANDLE_IS_NULLPTR = 10,
} aclsparseStatus_t;

typedef const struct aclsparseDnMatDescr *aclsparseConstDnMatDescr_t;
typedef const struct aclsparseDnVecDescr *aclsparseConstDnVecDescr_t;
typedef const struct aclsparseSpMVOpDescr *aclsparseConstSpMVOpDescr_t;
typedef const struct aclsparseSpMatDescr *aclsparseConstSpMatDescr_t;
typedef const struct aclsparseSpVecDescr *aclsparseConstSpVecDescr_t;
typedef struct aclsparseDnMatDescr *aclsparseDnMatDescr_t;
typedef struct aclsparseDnVecDescr *aclsparseDnVecDescr_t;
typedef struct aclsparseContext *aclsparseHandle_t;
typedef struct aclsparseMatDescr *aclsparseMatDescr_t;
typedef struct aclsparseSpMVOpDescr *aclsparseSpMVOpDescr_t;
typedef struct aclsparseSpMVOpPlan *aclsparseSpMVOpPlan_t;
typedef struct aclsparseSpMatDescr *aclsparseSpMatDescr_t;
typedef struct aclsparseSpSMDescr *aclsparseSpSMDescr_t;
typedef struct aclsparseSpSVDescr *aclsparseSpSVDescr_t;
typedef struct aclsparseSpVecDescr *aclsparseSpVecDescr_t;

typedef struct aclsparseComplex {
    float x;
    float y;
} aclsparseComplex;

typedef struct aclsparseDoubleComplex {
    double x;
    double y;
} aclsparseDoubleComplex;

/* `*handle` must be NULL on entry. */
aclsparseStatus_t aclsparseCreate(ASCENDRT_OUT aclsparseHandle_t *handle);

/* Waits for the handle's stream first, unless that is the default stream. */
aclsparseStatus_t aclsparseDestroy(aclsparseHandle_t handle);

aclsparseStatus_t aclsparseSetStream(aclsparseHandle_t handle, aclrtStream stream);
aclsparseStatus_t aclsparseGetStream(aclsparseHandle_t handle, ASCENDRT_OUT aclrtStream *stream);
aclsparseStatus_t aclsparseSetPointerMode(aclsparseHandle_t handle, aclsparsePointerMode_t mode);
aclsparseStatus_t aclsparseGetPointerMode(aclsparseHandle_t handle,
                                          ASCENDRT_OUT aclsparsePointerMode_t *mode);
aclsparseStatus_t aclsparseGetVersion(aclsparseHandle_t handle, ASCENDRT_OUT int *version);

/* NULL returns to the handle's own 4 MiB. A caller's workspace yields only to a larger one. */
aclsparseStatus_t aclsparseSetWorkspace(aclsparseHandle_t handle, ASCENDRT_DEVICE void *workspace,
                                        size_t workspaceSize);
aclsparseStatus_t aclsparseGetWorkspace(aclsparseHandle_t handle, ASCENDRT_OUT void **workspace,
                                        ASCENDRT_OUT size_t *workspaceSize);

/* The solvers queue their work on the handle's stream and return. The solution replaces the
 * right-hand side. Diagonals are indexed by matrix row and never written, and their entries outside
 * the matrix are ignored. pBuffer is device memory of the queried size, aligned to 128 bytes.
 * A singular system is no error: it gives Inf or NaN, and leaves the other systems unharmed. */

/* Pentadiagonal systems, by Givens QR. Row i of system k is at i * batchCount + k. algo is 0. */
aclsparseStatus_t aclsparseSgpsvInterleavedBatch_bufferSizeExt(
    aclsparseHandle_t handle, int algo, int m, ASCENDRT_ADDRESS const float *ds,
    ASCENDRT_ADDRESS const float *dl, ASCENDRT_ADDRESS const float *d,
    ASCENDRT_ADDRESS const float *du, ASCENDRT_ADDRESS const float *dw,
    ASCENDRT_ADDRESS const float *x, int batchCount, ASCENDRT_OUT size_t *pBufferSizeInBytes);
aclsparseStatus_t aclsparseSgpsvInterleavedBatch(
    aclsparseHandle_t handle, int algo, int m, ASCENDRT_DEVICE float *ds, ASCENDRT_DEVICE float *dl,
    ASCENDRT_DEVICE float *d, ASCENDRT_DEVICE float *du, ASCENDRT_DEVICE float *dw,
    ASCENDRT_DEVICE float *x, int batchCount, ASCENDRT_DEVICE void *pBuffer);

/* Tridiagonal systems in the same layout, without pivoting. algo is 0. */
aclsparseStatus_t aclsparseSgtsvInterleavedBatch_bufferSizeExt(
    aclsparseHandle_t handle, int algo, int m, ASCENDRT_ADDRESS const float *dl,
    ASCENDRT_ADDRESS const float *d, ASCENDRT_ADDRESS const float *du,
    ASCENDRT_ADDRESS const float *x, int batchCount, ASCENDRT_OUT size_t *pBufferSizeInBytes);
aclsparseStatus_t aclsparseSgtsvInterleavedBatch(aclsparseHandle_t handle, int algo, int m,
                                                 ASCENDRT_DEVICE float *dl,
                                                 ASCENDRT_DEVICE float *d,
                                                 ASCENDRT_DEVICE float *du,
                                                 ASCENDRT_DEVICE float *x, int batchCount,
                                                 ASCENDRT_DEVICE void *pBuffer);

/* One tridiagonal matrix of at least 3 rows and n columns of B, with partial pivoting. */
aclsparseStatus_t aclsparseSgtsv2_bufferSizeExt(aclsparseHandle_t handle, int m, int n,
                                                ASCENDRT_ADDRESS const float *dl,
                                                ASCENDRT_ADDRESS const float *d,
                                                ASCENDRT_ADDRESS const float *du,
                                                ASCENDRT_ADDRESS const float *B, int ldb,
                                                ASCENDRT_OUT size_t *pBufferSizeInBytes);
aclsparseStatus_t aclsparseSgtsv2(aclsparseHandle_t handle, int m, int n,
                                  ASCENDRT_DEVICE const float *dl, ASCENDRT_DEVICE const float *d,
                                  ASCENDRT_DEVICE const float *du, ASCENDRT_DEVICE float *B,
                                  int ldb, ASCENDRT_DEVICE void *pBuffer);

/* The same without pivoting. */
aclsparseStatus_t aclsparseSgtsv2Nopivot_bufferSizeExt(aclsparseHandle_t handle, int m, int n,
                                                       ASCENDRT_ADDRESS const float *dl,
                                                       ASCENDRT_ADDRESS const float *d,
                                                       ASCENDRT_ADDRESS const float *du,
                                                       ASCENDRT_ADDRESS const float *B, int ldb,
                                                       ASCENDRT_OUT size_t *pBufferSizeInBytes);
aclsparseStatus_t aclsparseSgtsv2Nopivot(aclsparseHandle_t handle, int m, int n,
                                         ASCENDRT_DEVICE const float *dl,
                                         ASCENDRT_DEVICE const float *d,
                                         ASCENDRT_DEVICE const float *du, ASCENDRT_DEVICE float *B,
                                         int ldb, ASCENDRT_DEVICE void *pBuffer);

/* Tridiagonal systems of at least 3 rows, by cyclic reduction. Row i of system k is at
 * k * batchStride + i. batchStride is a multiple of 8, and no less than m rounded up to a power of
 * two. The handle needs a stream other than the default one. */
aclsparseStatus_t aclsparseSgtsv2StridedBatch_bufferSizeExt(aclsparseHandle_t handle, int m,
                                                            ASCENDRT_ADDRESS const float *dl,
                                                            ASCENDRT_ADDRESS const float *d,
                                                            ASCENDRT_ADDRESS const float *du,
                                                            ASCENDRT_ADDRESS const float *x,
                                                            int batchCount, int batchStride,
                                                            ASCENDRT_OUT size_t *bufferSizeInBytes);
aclsparseStatus_t aclsparseSgtsv2StridedBatch(aclsparseHandle_t handle, int m,
                                              ASCENDRT_DEVICE const float *dl,
                                              ASCENDRT_DEVICE const float *d,
                                              ASCENDRT_DEVICE const float *du,
                                              ASCENDRT_DEVICE float *x, int batchCount,
                                              int batchStride, ASCENDRT_DEVICE void *pBuffer);

/* Declared so that inline code which names them compiles. Calling one is a link error. */
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseCreateCsr(
    aclsparseSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols, int64_t nnz, void *csrRowOffsets,
    void *csrColInd, void *csrValues, aclsparseIndexType_t csrRowOffsetsType,
    aclsparseIndexType_t csrColIndType, aclsparseIndexBase_t idxBase, aclDataType valueType);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseCreateConstCsr(
    aclsparseConstSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols, int64_t nnz,
    const void *csrRowOffsets, const void *csrColInd, const void *csrValues,
    aclsparseIndexType_t csrRowOffsetsType, aclsparseIndexType_t csrColIndType,
    aclsparseIndexBase_t idxBase, aclDataType valueType);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseCreateCsc(
    aclsparseSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols, int64_t nnz, void *cscColOffsets,
    void *cscRowInd, void *cscValues, aclsparseIndexType_t cscColOffsetsType,
    aclsparseIndexType_t cscRowIndType, aclsparseIndexBase_t idxBase, aclDataType valueType);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseCreateConstCsc(
    aclsparseConstSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols, int64_t nnz,
    const void *cscColOffsets, const void *cscRowInd, const void *cscValues,
    aclsparseIndexType_t cscColOffsetsType, aclsparseIndexType_t cscRowIndType,
    aclsparseIndexBase_t idxBase, aclDataType valueType);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseCreateCoo(
    aclsparseSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols, int64_t nnz, void *cooRowInd,
    void *cooColInd, void *cooValues, aclsparseIndexType_t cooIdxType, aclsparseIndexBase_t idxBase,
    aclDataType valueType);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseCreateConstCoo(
    aclsparseConstSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols, int64_t nnz,
    const void *cooRowInd, const void *cooColInd, const void *cooValues,
    aclsparseIndexType_t cooIdxType, aclsparseIndexBase_t idxBase, aclDataType valueType);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseCreateSlicedEll(
    aclsparseSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols, int64_t nnz, int64_t sliceNnz,
    int64_t numSlices, void *sellSlicePtr, void *sellColInd, void *sellValues,
    aclsparseIndexType_t sellIdxType, aclsparseIndexBase_t idxBase, aclDataType valueType);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseCreateConstSlicedEll(
    aclsparseConstSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols, int64_t nnz,
    int64_t sliceNnz, int64_t numSlices, const void *sellSlicePtr, const void *sellColInd,
    const void *sellValues, aclsparseIndexType_t sellIdxType, aclsparseIndexBase_t idxBase,
    aclDataType valueType);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseCreateDnVec(aclsparseDnVecDescr_t *dnVecDescr,
                                                            int64_t size, void *values,
                                                            aclDataType valueType);
ASCENDRT_NOT_DEFINED aclsparseStatus_t
aclsparseCreateConstDnVec(aclsparseConstDnVecDescr_t *dnVecDescr, int64_t size, const void *values,
                          aclDataType valueType);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseCreateSpVec(
    aclsparseSpVecDescr_t *spVecDescr, int64_t size, int64_t nnz, void *indices, void *values,
    aclsparseIndexType_t idxType, aclsparseIndexBase_t idxBase, aclDataType valueType);
ASCENDRT_NOT_DEFINED aclsparseStatus_t
aclsparseCreateConstSpVec(aclsparseConstSpVecDescr_t *spVecDescr, int64_t size, int64_t nnz,
                          const void *indices, const void *values, aclsparseIndexType_t idxType,
                          aclsparseIndexBase_t idxBase, aclDataType valueType);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseCreateDnMat(aclsparseDnMatDescr_t *dnMatDescr,
                                                            int64_t rows, int64_t cols, int64_t ld,
                                                            void *values, aclDataType valueType,
                                                            aclsparseOrder_t order);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseCreateConstDnMat(
    aclsparseConstDnMatDescr_t *dnMatDescr, int64_t rows, int64_t cols, int64_t ld,
    const void *values, aclDataType valueType, aclsparseOrder_t order);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseDestroySpMat(aclsparseConstSpMatDescr_t spMatDescr);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseDestroyDnVec(aclsparseConstDnVecDescr_t dnVecDescr);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseDestroySpVec(aclsparseConstSpVecDescr_t spVecDescr);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseDestroyDnMat(aclsparseConstDnMatDescr_t dnMatDescr);
ASCENDRT_NOT_DEFINED aclsparseStatus_t
aclsparseSpMatSetAttribute(aclsparseSpMatDescr_t spMatDescr, aclsparseSpMatAttribute_t attribute,
                           const void *data, size_t dataSize);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseSpSV_createDescr(aclsparseSpSVDescr_t *spsvDescr);
ASCENDRT_NOT_DEFINED aclsparseStatus_t aclsparseSpSV_destroyDescr(aclsparseSpSVDescr_t spsvDescr);

ASCENDRT_END_DECLS

#endif
