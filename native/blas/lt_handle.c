/* The aclblasLt handle and version. */
#include "blas/lt.h"
#include "runtime/gate.h"

enum { MAJOR = 1, MINOR = 0, PATCH = 0 };

/* The handle has no state, so all handles share one object and none needs freeing. */
static char no_state;

static void keep(void *object)
{
    (void)object;
}

const art_handle_kind art_lt_handle_kind = {"aclblasLt handle", "aclblasLtDestroy", keep};

aclblasStatus_t aclblasLtCreate(aclblasLtHandle_t *lightHandle)
{
    ART_ENTER(ACLBLAS_STATUS_ALLOC_FAILED);
    ART_REQUIRE(lightHandle, ACLBLAS_STATUS_INVALID_VALUE);
    if (art_check_context()) return ACLBLAS_STATUS_NOT_INITIALIZED;
    void *handle = art_handle_open(&art_lt_handle_kind, &no_state);
    if (!handle) return art_fail_no_memory(ACLBLAS_STATUS_ALLOC_FAILED);
    *lightHandle = handle;
    return ACLBLAS_STATUS_SUCCESS;
}

aclblasStatus_t aclblasLtDestroy(const aclblasLtHandle_t lightHandle)
{
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    if (!art_handle_get(&art_lt_handle_kind, lightHandle))
        return art_handle_fail(ACLBLAS_STATUS_INVALID_VALUE, &art_lt_handle_kind, "lightHandle",
                               lightHandle);
    art_handle_close(lightHandle);
    return ACLBLAS_STATUS_SUCCESS;
}

aclblasStatus_t aclblasLtGetVersion(size_t *version)
{
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    ART_REQUIRE(version, ACLBLAS_STATUS_INVALID_VALUE);
    *version = MAJOR << 24 | MINOR << 16 | PATCH;
    return ACLBLAS_STATUS_SUCCESS;
}

aclblasStatus_t aclblasLtGetProperty(aclblasLtPropertyType_t type, int *value)
{
    static const int properties[] = {
        [ACLBLASLT_PROPERTY_MAJOR_VERSION] = MAJOR,
        [ACLBLASLT_PROPERTY_MINOR_VERSION] = MINOR,
        [ACLBLASLT_PROPERTY_PATCH_LEVEL] = PATCH,
    };
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    ART_REQUIRE(value, ACLBLAS_STATUS_INVALID_VALUE);
    if ((unsigned)type >= ART_COUNT(properties))
        return art_fail(ACLBLAS_STATUS_INVALID_VALUE, "type=%d, need an ACLBLASLT_PROPERTY_* value",
                        (int)type);
    *value = properties[type];
    return ACLBLAS_STATUS_SUCCESS;
}
