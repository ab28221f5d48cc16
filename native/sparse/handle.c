#include "sparse/handle.h"

#include <stdlib.h>

#include "runtime/handle.h"

enum { OWN_WORKSPACE_BYTES = 4 << 20, VERSION = 10000 };

typedef struct context {
    aclrtStream stream;
    aclsparsePointerMode_t pointer_mode;
    art_workspace own;
    void *callers_workspace; /* NULL while the handle's own is current */
    size_t callers_size;
} context;

static const art_handle_kind kind = {"aclsparse handle", "aclsparseDestroy", NULL};

static context *context_of(aclsparseHandle_t handle)
{
    return art_handle_get(&kind, handle);
}

aclsparseStatus_t art_sparse_check_handle(aclsparseHandle_t handle)
{
    if (context_of(handle)) return ACL_SPARSE_STATUS_SUCCESS;
    return art_handle_fail(ACL_SPARSE_STATUS_HANDLE_IS_NULLPTR, &kind, "handle", handle);
}

aclrtStream art_sparse_stream(aclsparseHandle_t handle)
{
    return context_of(handle)->stream;
}

aclsparseStatus_t art_sparse_submit(aclsparseHandle_t handle, const art_work *work)
{
    const aclError status = art_submit(art_sparse_stream(handle), work);
    if (status == ACL_ERROR_RT_MEMORY_ALLOCATION) return ACL_SPARSE_STATUS_ALLOC_FAILED;
    return status ? ACL_SPARSE_STATUS_EXECUTION_FAILED : ACL_SPARSE_STATUS_SUCCESS;
}

aclsparseStatus_t aclsparseCreate(aclsparseHandle_t *handle)
{
    ART_ENTER(ACL_SPARSE_STATUS_ALLOC_FAILED);
    ART_REQUIRE(handle, ACL_SPARSE_STATUS_HANDLE_IS_NULLPTR);
    if (*handle)
        return ART_SPARSE_INVALID("*handle=%p, need NULL on entry: initialize the variable",
                                  (void *)*handle);

    art_workspace own;
    if (art_workspace_allocate(OWN_WORKSPACE_BYTES, &own)) return ACL_SPARSE_STATUS_ALLOC_FAILED;
    void *created;
    context *sparse = art_handle_new(&kind, sizeof *sparse, &created);
    if (!sparse) {
        art_workspace_free(&own);
        return art_fail_no_memory(ACL_SPARSE_STATUS_ALLOC_FAILED);
    }
    sparse->own = own;
    *handle = created;
    return ACL_SPARSE_STATUS_SUCCESS;
}

aclsparseStatus_t aclsparseDestroy(aclsparseHandle_t handle)
{
    ART_ENTER(ACL_SPARSE_STATUS_HANDLE_IS_NULLPTR);
    ART_TRY(art_sparse_check_handle(handle));
    if (art_sparse_stream(handle)) {
        (void)art_synchronize(art_sparse_stream(handle));
        ART_TRY(art_sparse_check_handle(handle));
    }
    context *sparse = context_of(handle);
    art_handle_close(handle);
    art_workspace_free(&sparse->own);
    free(sparse);
    return ACL_SPARSE_STATUS_SUCCESS;
}

aclsparseStatus_t aclsparseSetStream(aclsparseHandle_t handle, aclrtStream stream)
{
    ART_ENTER(ACL_SPARSE_STATUS_HANDLE_IS_NULLPTR);
    ART_TRY(art_sparse_check_handle(handle));
    context_of(handle)->stream = stream;
    return ACL_SPARSE_STATUS_SUCCESS;
}

aclsparseStatus_t aclsparseGetStream(aclsparseHandle_t handle, aclrtStream *stream)
{
    ART_ENTER(ACL_SPARSE_STATUS_INVALID_VALUE);
    ART_TRY(art_sparse_check_handle(handle));
    ART_SPARSE_REQUIRE(stream);
    *stream = art_sparse_stream(handle);
    return ACL_SPARSE_STATUS_SUCCESS;
}

aclsparseStatus_t aclsparseSetWorkspace(aclsparseHandle_t handle, void *workspace,
                                        size_t workspaceSize)
{
    ART_ENTER(ACL_SPARSE_STATUS_INVALID_VALUE);
    ART_TRY(art_sparse_check_handle(handle));
    if (workspace && workspaceSize == 0) return ART_SPARSE_INVALID("workspaceSize=0, need >= 1");
    context *sparse = context_of(handle);
    if (!workspace || !sparse->callers_workspace || workspaceSize > sparse->callers_size) {
        sparse->callers_workspace = workspace;
        sparse->callers_size = workspaceSize;
    }
    return ACL_SPARSE_STATUS_SUCCESS;
}

aclsparseStatus_t aclsparseGetWorkspace(aclsparseHandle_t handle, void **workspace,
                                        size_t *workspaceSize)
{
    ART_ENTER(ACL_SPARSE_STATUS_INVALID_VALUE);
    ART_TRY(art_sparse_check_handle(handle));
    ART_SPARSE_REQUIRE(workspace);
    ART_SPARSE_REQUIRE(workspaceSize);
    const context *sparse = context_of(handle);
    *workspace = sparse->callers_workspace ? sparse->callers_workspace : sparse->own.base;
    *workspaceSize = sparse->callers_workspace ? sparse->callers_size : OWN_WORKSPACE_BYTES;
    return ACL_SPARSE_STATUS_SUCCESS;
}

aclsparseStatus_t aclsparseSetPointerMode(aclsparseHandle_t handle, aclsparsePointerMode_t mode)
{
    ART_ENTER(ACL_SPARSE_STATUS_INVALID_VALUE);
    ART_TRY(art_sparse_check_handle(handle));
    if (mode != ACL_SPARSE_POINTER_MODE_HOST && mode != ACL_SPARSE_POINTER_MODE_DEVICE)
        return ART_SPARSE_INVALID("mode=%d, need ACL_SPARSE_POINTER_MODE_HOST or _DEVICE",
                                  (int)mode);
    context_of(handle)->pointer_mode = mode;
    return ACL_SPARSE_STATUS_SUCCESS;
}

aclsparseStatus_t aclsparseGetPointerMode(aclsparseHandle_t handle, aclsparsePointerMode_t *mode)
{
    ART_ENTER(ACL_SPARSE_STATUS_INVALID_VALUE);
    ART_TRY(art_sparse_check_handle(handle));
    ART_SPARSE_REQUIRE(mode);
    *mode = context_of(handle)->pointer_mode;
    return ACL_SPARSE_STATUS_SUCCESS;
}

aclsparseStatus_t aclsparseGetVersion(aclsparseHandle_t handle, int *version)
{
    ART_ENTER(ACL_SPARSE_STATUS_INVALID_VALUE);
    (void)handle;
    ART_SPARSE_REQUIRE(version);
    *version = VERSION;
    return ACL_SPARSE_STATUS_SUCCESS;
}
