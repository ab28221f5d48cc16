/* Data buffers: an address and a size, neither of them owned. */
#include <stdlib.h>

#include "runtime/handle.h"

typedef struct buffer_state {
    void *data;
    size_t size;
} buffer_state;

static const art_handle_kind buffer_kind = {"data buffer", "aclDestroyDataBuffer", NULL};

/* NULL after leaving a message. */
static buffer_state *find(const aclDataBuffer *handle)
{
    buffer_state *state = art_handle_get(&buffer_kind, handle);
    if (!state) art_handle_fail(ACL_ERROR_INVALID_PARAM, &buffer_kind, "dataBuffer", handle);
    return state;
}

static buffer_state contents(const aclDataBuffer *handle)
{
    const buffer_state *state = find(handle);
    return state ? *state : (buffer_state){NULL, 0};
}

aclDataBuffer *aclCreateDataBuffer(void *data, size_t size)
{
    ART_ENTER_CREATE();
    void *handle = NULL;
    buffer_state *state = art_handle_new(&buffer_kind, sizeof *state, &handle);
    if (state)
        *state = (buffer_state){data, size};
    else
        art_fail_no_memory(ACL_ERROR_BAD_ALLOC);
    return handle;
}

aclError aclDestroyDataBuffer(const aclDataBuffer *dataBuffer)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    buffer_state *state = find(dataBuffer);
    if (!state) return ACL_ERROR_INVALID_PARAM;
    art_handle_close(dataBuffer);
    free(state);
    return ACL_SUCCESS;
}

aclError aclUpdateDataBuffer(aclDataBuffer *dataBuffer, void *data, size_t size)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    buffer_state *state = find(dataBuffer);
    if (!state) return ACL_ERROR_INVALID_PARAM;
    *state = (buffer_state){data, size};
    return ACL_SUCCESS;
}

void *aclGetDataBufferAddr(const aclDataBuffer *dataBuffer)
{
    ART_ENTER_INFALLIBLE();
    return contents(dataBuffer).data;
}

uint32_t aclGetDataBufferSize(const aclDataBuffer *dataBuffer)
{
    ART_ENTER_INFALLIBLE();
    return (uint32_t)contents(dataBuffer).size;
}

size_t aclGetDataBufferSizeV2(const aclDataBuffer *dataBuffer)
{
    ART_ENTER_INFALLIBLE();
    return contents(dataBuffer).size;
}
