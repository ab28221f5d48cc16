/* Tensor descriptors, with which programs work out the sizes of their buffers. */
#include <stdlib.h>
#include <string.h>

#include "os/size.h"
#include "runtime/handle.h"

typedef struct tensor_desc {
    aclDataType type;
    aclFormat format;
    size_t rank;
    int64_t dims[];
} tensor_desc;

static const art_handle_kind desc_kind = {"tensor descriptor", "aclDestroyTensorDesc", NULL};

/* NULL after leaving a message. */
static tensor_desc *find(const aclTensorDesc *desc)
{
    tensor_desc *found = art_handle_get(&desc_kind, desc);
    if (!found) art_handle_fail(ACL_ERROR_INVALID_PARAM, &desc_kind, "desc", desc);
    return found;
}

static aclError create(aclDataType type, int rank, const int64_t *dims, aclFormat format,
                       void **handle)
{
    if (rank < 0) return art_fail(ACL_ERROR_INVALID_PARAM, "numDims=%d, need at least 0", rank);
    if (rank) ART_REQUIRE(dims, ACL_ERROR_INVALID_PARAM);
    const size_t bytes = art_size_mul((size_t)rank, sizeof *dims);
    tensor_desc *made = art_handle_new(&desc_kind, art_size_add(sizeof *made, bytes), handle);
    if (!made) return art_fail_no_memory(ACL_ERROR_BAD_ALLOC);
    *made = (tensor_desc){type, format, (size_t)rank};
    if (rank) memcpy(made->dims, dims, bytes);
    return ACL_SUCCESS;
}

aclTensorDesc *aclCreateTensorDesc(aclDataType dataType, int numDims, const int64_t *dims,
                                   aclFormat format)
{
    ART_ENTER_CREATE();
    void *handle = NULL;
    create(dataType, numDims, dims, format, &handle);
    return handle;
}

void aclDestroyTensorDesc(const aclTensorDesc *desc)
{
    ART_ENTER_INFALLIBLE();
    tensor_desc *found = desc ? find(desc) : NULL;
    if (!found) return;
    art_handle_close(desc);
    free(found);
}

aclDataType aclGetTensorDescType(const aclTensorDesc *desc)
{
    ART_ENTER_INFALLIBLE();
    const tensor_desc *found = find(desc);
    return found ? found->type : ACL_DT_UNDEFINED;
}

aclFormat aclGetTensorDescFormat(const aclTensorDesc *desc)
{
    ART_ENTER_INFALLIBLE();
    const tensor_desc *found = find(desc);
    return found ? found->format : ACL_FORMAT_UNDEFINED;
}

size_t aclGetTensorDescNumDims(const aclTensorDesc *desc)
{
    ART_ENTER_INFALLIBLE();
    const tensor_desc *found = find(desc);
    return found ? found->rank : 0;
}

static aclError read_dim(const aclTensorDesc *desc, size_t index, int64_t *dimSize)
{
    const tensor_desc *found = find(desc);
    if (!found) return ACL_ERROR_INVALID_PARAM;
    ART_REQUIRE(dimSize, ACL_ERROR_INVALID_PARAM);
    if (index >= found->rank)
        return art_fail(ACL_ERROR_INVALID_PARAM, "index=%zu, need < numDims=%zu", index,
                        found->rank);
    *dimSize = found->dims[index];
    return ACL_SUCCESS;
}

int64_t aclGetTensorDescDim(const aclTensorDesc *desc, size_t index)
{
    ART_ENTER_INFALLIBLE();
    int64_t length = -1;
    read_dim(desc, index, &length);
    return length;
}

aclError aclGetTensorDescDimV2(const aclTensorDesc *desc, size_t index, int64_t *dimSize)
{
    ART_ENTER(ACL_ERROR_INVALID_PARAM);
    return read_dim(desc, index, dimSize);
}

static size_t extent(const tensor_desc *desc, size_t unit)
{
    size_t product = unit;
    for (size_t i = 0; i < desc->rank; i++)
        product = art_size_mul(product, desc->dims[i] < 0 ? 0 : (size_t)desc->dims[i]);
    if (product != SIZE_MAX) return product;
    art_fail(ACL_ERROR_INVALID_PARAM, "the size of desc does not fit a size_t");
    return 0;
}

size_t aclGetTensorDescElementCount(const aclTensorDesc *desc)
{
    ART_ENTER_INFALLIBLE();
    const tensor_desc *found = find(desc);
    return found ? extent(found, 1) : 0;
}

size_t aclGetTensorDescSize(const aclTensorDesc *desc)
{
    ART_ENTER_INFALLIBLE();
    const tensor_desc *found = find(desc);
    return found ? extent(found, aclDataTypeSize(found->type)) : 0;
}

aclError aclSetTensorConst(aclTensorDesc *desc, void *dataBuffer, size_t length)
{
    ART_ENTER(ACL_ERROR_INVALID_PARAM);
    if (!find(desc)) return ACL_ERROR_INVALID_PARAM;
    ART_REQUIRE(dataBuffer, ACL_ERROR_INVALID_PARAM);
    return length ? ACL_SUCCESS : art_fail(ACL_ERROR_INVALID_PARAM, "length=0, need at least 1");
}
