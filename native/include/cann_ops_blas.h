/* aclblas: dense linear algebra on device memory. */
#ifndef ASCENDRT_CANN_OPS_BLAS_H
#define ASCENDRT_CANN_OPS_BLAS_H

#include "cann_ops_blas_common.h"

ASCENDRT_BEGIN_DECLS

typedef struct _aclblas_handle *aclblasHandle;
typedef struct _aclblas_handle *aclblasHandle_t;
typedef void (*aclblasLogCallback)(const char *);

ASCENDRT_END_DECLS

#endif
