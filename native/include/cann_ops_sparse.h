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

ASCENDRT_END_DECLS

#endif
