/* aclblasLt: matrix layouts and the matrix transform. */
#ifndef ASCENDRT_CANN_OPS_BLASLT_H
#define ASCENDRT_CANN_OPS_BLASLT_H

#include "cann_ops_blas_common.h"

ASCENDRT_BEGIN_DECLS

typedef enum aclblasLtEpilogue {
    ACLBLASLT_EPILOGUE_DEFAULT = 1,
    ACLBLASLT_EPILOGUE_RELU = 2,
    ACLBLASLT_EPILOGUE_BIAS = 4,
    ACLBLASLT_EPILOGUE_RELU_BIAS = 6,
    ACLBLASLT_EPILOGUE_GELU = 32,
    ACLBLASLT_EPILOGUE_GELU_BIAS = 36,
    ACLBLASLT_EPILOGUE_RELU_AUX = 130,
    ACLBLASLT_EPILOGUE_RELU_AUX_BIAS = 134,
    ACLBLASLT_EPILOGUE_DRELU = 136,
    ACLBLASLT_EPILOGUE_DRELU_BGRAD = 152,
    ACLBLASLT_EPILOGUE_GELU_AUX = 160,
    ACLBLASLT_EPILOGUE_GELU_AUX_BIAS = 164,
    ACLBLASLT_EPILOGUE_DGELU = 192,
    ACLBLASLT_EPILOGUE_DGELU_BGRAD = 208,
    ACLBLASLT_EPILOGUE_BGRADA = 256,
    ACLBLASLT_EPILOGUE_BGRADB = 512,
    ACLBLASLT_EPILOGUE_SIGMOID = 1024,
    ACLBLASLT_EPILOGUE_SWISH_EXT = 65536,
    ACLBLASLT_EPILOGUE_SWISH_BIAS_EXT = 65540,
    ACLBLASLT_EPILOGUE_CLAMP_EXT = 131072,
    ACLBLASLT_EPILOGUE_CLAMP_BIAS_EXT = 131076,
    ACLBLASLT_EPILOGUE_CLAMP_AUX_EXT = 131200,
    ACLBLASLT_EPILOGUE_CLAMP_AUX_BIAS_EXT = 131204,
} aclblasLtEpilogue_t;

typedef enum aclblasLtLogLevel {
    ACLBLASLT_LOG_LEVEL_OFF = 0,
    ACLBLASLT_LOG_LEVEL_ERROR = 1,
    ACLBLASLT_LOG_LEVEL_TRACE = 2,
    ACLBLASLT_LOG_LEVEL_HINTS = 3,
    ACLBLASLT_LOG_LEVEL_INFO = 4,
    ACLBLASLT_LOG_LEVEL_API_TRACE = 5,
} aclblasLtLogLevel_t;

typedef enum aclblasLtLogMask {
    ACLBLASLT_LOG_MASK_OFF = 0,
    ACLBLASLT_LOG_MASK_ERROR = 1,
    ACLBLASLT_LOG_MASK_TRACE = 2,
    ACLBLASLT_LOG_MASK_HINTS = 4,
    ACLBLASLT_LOG_MASK_INFO = 8,
    ACLBLASLT_LOG_MASK_API_TRACE = 16,
} aclblasLtLogMask_t;

typedef enum aclblasLtMatmulAlgoConfigAttributes {
    ACLBLASLT_ALGO_CONFIG_ID = 0,
    ACLBLASLT_ALGO_CONFIG_TILE_ID = 1,
    ACLBLASLT_ALGO_CONFIG_STAGES_ID = 2,
    ACLBLASLT_ALGO_CONFIG_SPLITK_NUM = 3,
    ACLBLASLT_ALGO_CONFIG_REDUCTION_SCHEME = 4,
    ACLBLASLT_ALGO_CONFIG_CUSTOM_OPTION = 5,
    ACLBLASLT_ALGO_CONFIG_INNER_SHAPE_ID = 6,
    ACLBLASLT_ALGO_CONFIG_MAX = 7,
} aclblasLtMatmulAlgoConfigAttributes_t;

typedef enum aclblasLtMatmulDescAttribute {
    ACLBLASLT_MATMUL_DESC_TRANSA = 0,
    ACLBLASLT_MATMUL_DESC_TRANSB = 1,
    ACLBLASLT_MATMUL_DESC_EPILOGUE = 2,
    ACLBLASLT_MATMUL_DESC_BIAS_POINTER = 3,
    ACLBLASLT_MATMUL_DESC_BIAS_DATA_TYPE = 4,
    ACLBLASLT_MATMUL_DESC_A_SCALE_POINTER = 5,
    ACLBLASLT_MATMUL_DESC_B_SCALE_POINTER = 6,
    ACLBLASLT_MATMUL_DESC_C_SCALE_POINTER = 7,
    ACLBLASLT_MATMUL_DESC_D_SCALE_POINTER = 8,
    ACLBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER = 9,
    ACLBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER = 10,
    ACLBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD = 11,
    ACLBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE = 12,
    ACLBLASLT_MATMUL_DESC_POINTER_MODE = 13,
    ACLBLASLT_MATMUL_DESC_AMAX_D_POINTER = 14,
    ACLBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE = 22,
    ACLBLASLT_MATMUL_DESC_A_SCALE_MODE = 31,
    ACLBLASLT_MATMUL_DESC_B_SCALE_MODE = 32,
    ACLBLASLT_MATMUL_DESC_COMPUTE_INPUT_TYPE_A_EXT = 100,
    ACLBLASLT_MATMUL_DESC_COMPUTE_INPUT_TYPE_B_EXT = 101,
    ACLBLASLT_MATMUL_DESC_EPILOGUE_ACT_ARG0_EXT = 102,
    ACLBLASLT_MATMUL_DESC_EPILOGUE_ACT_ARG1_EXT = 103,
    ACLBLASLT_MATMUL_DESC_MAX = 104,
} aclblasLtMatmulDescAttribute_t;

typedef enum aclblasLtMatmulPreferenceAttribute {
    ACLBLASLT_MATMUL_PREF_SEARCH_MODE = 0,
    ACLBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES = 1,
    ACLBLASLT_MATMUL_PREF_MAX = 2,
} aclblasLtMatmulPreferenceAttribute_t;

typedef enum aclblasLtMatmulStages {
    ACLBLASLT_MATMUL_STAGES_UNDEFINED = 0,
    ACLBLASLT_MATMUL_STAGES_1 = 1,
    ACLBLASLT_MATMUL_STAGES_2 = 2,
    ACLBLASLT_MATMUL_STAGES_3 = 3,
    ACLBLASLT_MATMUL_STAGES_4 = 4,
} aclblasLtMatmulStages_t;

typedef enum aclblasLtMatmulTile {
    ACLBLASLT_MATMUL_TILE_UNDEFINED = 0,
    ACLBLASLT_MATMUL_TILE_128x128 = 1,
    ACLBLASLT_MATMUL_TILE_128x256 = 2,
    ACLBLASLT_MATMUL_TILE_256x128 = 3,
    ACLBLASLT_MATMUL_TILE_256x256 = 4,
} aclblasLtMatmulTile_t;

typedef enum aclblasLtMatrixLayoutAttribute {
    ACLBLASLT_MATRIX_LAYOUT_BATCH_COUNT = 0,
    ACLBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET = 1,
    ACLBLASLT_MATRIX_LAYOUT_TYPE = 2,
    ACLBLASLT_MATRIX_LAYOUT_ORDER = 3,
    ACLBLASLT_MATRIX_LAYOUT_ROWS = 4,
    ACLBLASLT_MATRIX_LAYOUT_COLS = 5,
    ACLBLASLT_MATRIX_LAYOUT_LD = 6,
} aclblasLtMatrixLayoutAttribute_t;

typedef enum aclblasLtMatrixTransformDescAttribute {
    ACLBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE = 0,
    ACLBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE = 1,
    ACLBLASLT_MATRIX_TRANSFORM_DESC_TRANSA = 2,
    ACLBLASLT_MATRIX_TRANSFORM_DESC_TRANSB = 3,
} aclblasLtMatrixTransformDescAttribute_t;

typedef enum aclblasLtOrder {
    ACLBLASLT_ORDER_COL = 0,
    ACLBLASLT_ORDER_ROW = 1,
    ACLBLASLT_ORDER_COL32 = 2,
    ACLBLASLT_ORDER_COL4_4R2_8C = 3,
    ACLBLASLT_ORDER_COL32_2R_4R4 = 4,
} aclblasLtOrder_t;

typedef enum aclblasLtPropertyType {
    ACLBLASLT_PROPERTY_MAJOR_VERSION = 0,
    ACLBLASLT_PROPERTY_MINOR_VERSION = 1,
    ACLBLASLT_PROPERTY_PATCH_LEVEL = 2,
} aclblasLtPropertyType_t;

typedef enum aclblasLtReductionScheme {
    ACLBLASLT_REDUCTION_SCHEME_NONE = 0,
    ACLBLASLT_REDUCTION_SCHEME_INPLACE = 1,
    ACLBLASLT_REDUCTION_SCHEME_WORKSPACE = 2,
} aclblasLtReductionScheme_t;

typedef struct _aclblaslt_handle *aclblasLtHandle_t;

typedef struct aclblasLtMatmulDescOpaque_t {
    uint64_t data[24];
} aclblasLtMatmulDescOpaque_t;

typedef aclblasLtMatmulDescOpaque_t *aclblasLtMatmulDesc_t;

typedef struct aclblasLtMatmulPreferenceOpaque_t {
    uint64_t data[8];
} aclblasLtMatmulPreferenceOpaque_t;

typedef aclblasLtMatmulPreferenceOpaque_t *aclblasLtMatmulPreference_t;

typedef struct aclblasLtMatrixLayoutOpaque_t {
    uint64_t data[8];
} aclblasLtMatrixLayoutOpaque_t;

typedef aclblasLtMatrixLayoutOpaque_t *aclblasLtMatrixLayout_t;

typedef struct aclblasLtMatrixTransformDescOpaque_t {
    uint64_t data[8];
} aclblasLtMatrixTransformDescOpaque_t;

typedef aclblasLtMatrixTransformDescOpaque_t *aclblasLtMatrixTransformDesc_t;
typedef void (*aclblasLtLoggerCallback_t)(int, const char *, const char *);

typedef struct _aclblasLtMatmulAlgo_t {
    uint8_t data[16];
    size_t max_workspace_bytes;
} aclblasLtMatmulAlgo_t;

typedef struct _aclblasLtMatmulHeuristicResult_t {
    aclblasLtMatmulAlgo_t algo;
    size_t workspaceSize;
    aclblasStatus_t state;
    float wavesCount;
    int reserved[4];
} aclblasLtMatmulHeuristicResult_t;

/* The handle needs a current context and has no stream. Destroying it waits for nothing. */
aclblasStatus_t aclblasLtCreate(ASCENDRT_OUT aclblasLtHandle_t *lightHandle);
aclblasStatus_t aclblasLtDestroy(const aclblasLtHandle_t lightHandle);

/* major * 2^24 + minor * 2^16 + patch. */
aclblasStatus_t aclblasLtGetVersion(ASCENDRT_OUT size_t *version);
aclblasStatus_t aclblasLtGetProperty(aclblasLtPropertyType_t type, ASCENDRT_OUT int *value);

/* A message is logged when the level is not 0 and the mask has its bit, so set both. It goes to the
 * first of these that exists: the callback, SetFile's file, OpenFile's file, stdout. */
aclblasStatus_t aclblasLtLoggerSetLevel(int level);
aclblasStatus_t aclblasLtLoggerSetMask(int mask);
aclblasStatus_t aclblasLtLoggerSetCallback(aclblasLtLoggerCallback_t callback);
aclblasStatus_t aclblasLtLoggerSetFile(FILE *file);
aclblasStatus_t aclblasLtLoggerOpenFile(const char *logFile);
aclblasStatus_t aclblasLtLoggerForceDisable(void);

/* The shape is the stored one, before any transpose, and the order starts as column-major. `ld`
 * counts elements, but bytes for FP4; 0 stands for `rows`. */
aclblasStatus_t aclblasLtMatrixLayoutCreate(ASCENDRT_OUT aclblasLtMatrixLayout_t *matLayout,
                                            aclDataType type, uint64_t rows, uint64_t cols,
                                            int64_t ld);
aclblasStatus_t aclblasLtMatrixLayoutDestroy(const aclblasLtMatrixLayout_t matLayout);

/* ROWS, COLS, LD and STRIDED_BATCH_OFFSET have 8 bytes, and the other attributes 4. */
aclblasStatus_t aclblasLtMatrixLayoutSetAttribute(aclblasLtMatrixLayout_t matLayout,
                                                  aclblasLtMatrixLayoutAttribute_t attr,
                                                  ASCENDRT_ATTRIBUTE(sizeInBytes) const void *buf,
                                                  size_t sizeInBytes);
aclblasStatus_t aclblasLtMatrixLayoutGetAttribute(const aclblasLtMatrixLayout_t matLayout,
                                                  aclblasLtMatrixLayoutAttribute_t attr,
                                                  ASCENDRT_ATTRIBUTE_OUT(sizeInBytes) void *buf,
                                                  size_t sizeInBytes,
                                                  ASCENDRT_OUT size_t *sizeWritten);

/* `scaleType` is ACL_INT32 for integer matrices and otherwise ACL_FLOAT; with FP4, ACL_BF16 too. */
aclblasStatus_t
aclblasLtMatrixTransformDescCreate(ASCENDRT_OUT aclblasLtMatrixTransformDesc_t *transformDesc,
                                   aclDataType scaleType);
aclblasStatus_t
aclblasLtMatrixTransformDescDestroy(const aclblasLtMatrixTransformDesc_t transformDesc);

/* Every attribute has 4 bytes. */
aclblasStatus_t aclblasLtMatrixTransformDescSetAttribute(
    aclblasLtMatrixTransformDesc_t transformDesc, aclblasLtMatrixTransformDescAttribute_t attr,
    ASCENDRT_ATTRIBUTE(sizeInBytes) const void *buf, size_t sizeInBytes);
aclblasStatus_t
aclblasLtMatrixTransformDescGetAttribute(aclblasLtMatrixTransformDesc_t transformDesc,
                                         aclblasLtMatrixTransformDescAttribute_t attr,
                                         ASCENDRT_ATTRIBUTE_OUT(sizeInBytes) void *buf,
                                         size_t sizeInBytes, ASCENDRT_OUT size_t *sizeWritten);

/* C = alpha * op(A) + beta * op(B). Padding in C is never written.
 *
 * alpha and beta are on the host: int32_t if the scale type is ACL_INT32, and otherwise float, even
 * for ACL_BF16. If beta is NULL or zero, B and Bdesc are ignored. The work is queued on `stream`;
 * the call also waits for it if A or C is FP4, or an order is COL4_4R2_8C or COL32_2R_4R4. */
aclblasStatus_t aclblasLtMatrixTransform(
    aclblasLtHandle_t lightHandle, aclblasLtMatrixTransformDesc_t transformDesc,
    ASCENDRT_SCALAR(transformDesc) const void *alpha, ASCENDRT_DEVICE const void *A,
    aclblasLtMatrixLayout_t Adesc, ASCENDRT_SCALAR(transformDesc) const void *beta,
    ASCENDRT_DEVICE const void *B, aclblasLtMatrixLayout_t Bdesc, ASCENDRT_DEVICE void *C,
    aclblasLtMatrixLayout_t Cdesc, aclrtStream stream);

ASCENDRT_END_DECLS

#endif
