#include "blas/handle.h"

#include <stdlib.h>

#include "runtime/handle.h"

enum { OWN_WORKSPACE_BYTES = 32 << 20, VERSION = 10000 };

/* At most one of the two workspaces is in use. */
typedef struct blas_state {
    aclrtStream stream;
    art_workspace own;
    void *lent;
    size_t lent_size;
} blas_state;

static const art_handle_kind blas_kind = {"aclblas handle", "aclblasDestroy", NULL};

static blas_state *state_of(aclblasHandle_t handle)
{
    return art_handle_get(&blas_kind, handle);
}

aclblasStatus_t art_blas_check_handle(aclblasHandle_t handle, aclblasStatus_t failure)
{
    return state_of(handle) ? BLAS_OK : art_handle_fail((int)failure, &blas_kind, "handle", handle);
}

aclblasStatus_t art_blas_queue(aclblasHandle_t handle, aclblasStatus_t failure,
                               const art_work *work)
{
    if (handle) ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    const aclError error = art_submit(handle ? state_of(handle)->stream : NULL, work);
    if (error == ACL_ERROR_RT_MEMORY_ALLOCATION) return BLAS_NO_MEMORY;
    return error ? failure : BLAS_OK;
}

aclblasStatus_t art_blas_run(aclblasHandle_t handle, size_t temporary_bytes, const art_work *work)
{
    if (art_check_device_room(temporary_bytes)) return BLAS_NO_MEMORY;
    return art_submit_and_wait(state_of(handle)->stream, work) ? BLAS_INTERNAL : BLAS_OK;
}

aclblasStatus_t art_blas_check_workspace(aclblasHandle_t handle, size_t bytes,
                                         aclblasStatus_t failure)
{
    const blas_state *blas = state_of(handle);
    const size_t size = blas->own.base ? blas->own.size : blas->lent_size;
    if (bytes <= size) return BLAS_OK;
    return art_fail(failure, "the handle's workspace has %zu bytes, need %zu", size, bytes);
}

art_span art_blas_workspace_span(aclblasHandle_t handle, size_t bytes)
{
    void *lent = state_of(handle)->lent;
    return art_span_bytes("workspace", ART_WRITE, lent, lent ? bytes : 0);
}

/* Another thread may destroy the handle during the wait, so it is checked again afterwards. */
static aclblasStatus_t wait_for_stream(aclblasHandle_t handle)
{
    if (art_synchronize(state_of(handle)->stream))
        return art_fail(BLAS_FAILED, "the wait for the handle's stream failed");
    return art_blas_check_handle(handle, BLAS_NO_HANDLE);
}

static aclblasStatus_t allocate_workspace(art_workspace *own)
{
    if (!art_workspace_allocate(OWN_WORKSPACE_BYTES, own)) return BLAS_OK;
    return art_fail(BLAS_NO_MEMORY, "cannot allocate the handle's workspace of %d bytes",
                    OWN_WORKSPACE_BYTES);
}

aclblasStatus_t aclblasCreate(aclblasHandle_t *handle)
{
    ART_ENTER(BLAS_NO_MEMORY);
    ART_REQUIRE(handle, BLAS_NO_HANDLE);
    if (*handle) return art_fail(BLAS_INVALID, "*handle=%p, need NULL on entry", (void *)*handle);
    art_workspace own;
    ART_TRY(allocate_workspace(&own));
    void *opened;
    blas_state *blas = art_handle_new(&blas_kind, sizeof *blas, &opened);
    if (!blas) {
        art_workspace_free(&own);
        return art_fail_no_memory(BLAS_NO_MEMORY);
    }
    blas->own = own;
    *handle = opened;
    return BLAS_OK;
}

aclblasStatus_t aclblasDestroy(aclblasHandle_t handle)
{
    ART_ENTER(BLAS_FAILED);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_TRY(wait_for_stream(handle));
    blas_state *blas = state_of(handle);
    art_workspace_free(&blas->own);
    art_handle_close(handle);
    free(blas);
    return BLAS_OK;
}

aclblasStatus_t aclblasSetStream(aclblasHandle_t handle, aclrtStream stream)
{
    ART_ENTER(BLAS_FAILED);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_TRY(wait_for_stream(handle));
    state_of(handle)->stream = stream;
    if (state_of(handle)->own.base) return BLAS_OK;

    ART_TRY(wait_for_stream(handle));
    blas_state *blas = state_of(handle);
    blas->lent = NULL;
    blas->lent_size = 0;
    return blas->own.base ? BLAS_OK : allocate_workspace(&blas->own);
}

aclblasStatus_t aclblasGetStream(aclblasHandle_t handle, aclrtStream *stream)
{
    ART_ENTER(BLAS_INVALID);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_REQUIRE(stream, BLAS_INVALID);
    *stream = state_of(handle)->stream;
    return BLAS_OK;
}

aclblasStatus_t aclblasSetWorkspace(aclblasHandle_t handle, void *workspace, size_t workspaceSize)
{
    ART_ENTER(BLAS_FAILED);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_REQUIRE(workspace, BLAS_INVALID);
    if (!workspaceSize) return art_fail(BLAS_INVALID, "workspaceSize=0, need at least 1 byte");
    if (workspaceSize <= state_of(handle)->lent_size) return BLAS_OK;

    ART_TRY(wait_for_stream(handle));
    blas_state *blas = state_of(handle);
    art_workspace_free(&blas->own);
    blas->lent = workspace;
    blas->lent_size = workspaceSize;
    return BLAS_OK;
}

aclblasStatus_t aclblasGetVersion(aclblasHandle_t handle, int *version)
{
    ART_ENTER(BLAS_INVALID);
    (void)handle;
    ART_REQUIRE(version, BLAS_INVALID);
    *version = VERSION;
    return BLAS_OK;
}
