#include "nn/objects.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "nn/types.h"

/* Far more than an operator accepts. A larger count is garbage, and its array cannot be read. */
enum { MAX_AXES = 64 };

const art_handle_kind art_tensor_kind = {"tensor", "aclDestroyTensor", NULL};
const art_handle_kind art_scalar_kind = {"scalar", "aclDestroyScalar", NULL};

aclnnStatus art_nn_destroy(const art_handle_kind *kind, const char *argument, const void *handle)
{
    if (!handle) return ACLNN_SUCCESS;
    void *object = art_handle_get(kind, handle);
    if (!object) return art_nn_bad_handle(kind, argument, handle);
    art_handle_close(handle);
    free(object);
    return ACLNN_SUCCESS;
}

aclnnStatus aclnnInit(const char *configPath)
{
    ART_ENTER(ACLNN_ERR_INNER);
    (void)configPath; /* it configures the dumping of compiled operators, and there are none */
    return ACLNN_SUCCESS;
}

aclnnStatus aclnnFinalize(void)
{
    ART_ENTER(ACLNN_ERR_INNER);
    return ACLNN_SUCCESS;
}

static aclnnStatus check_axes(const char *name, const int64_t *dims, uint64_t count)
{
    if (!dims && count) {
        return art_fail(ACLNN_ERR_PARAM_NULLPTR, "%s is NULL, but %sNum=%" PRIu64, name, name,
                        count);
    }
    if (count > MAX_AXES) {
        return art_fail(ACLNN_ERR_PARAM_INVALID, "%sNum=%" PRIu64 ", need <= %d", name, count,
                        MAX_AXES);
    }
    return ACLNN_SUCCESS;
}

aclTensor *aclCreateTensor(const int64_t *viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t *stride, int64_t offset, aclFormat format,
                           const int64_t *storageDims, uint64_t storageDimsNum, void *tensorData)
{
    ART_ENTER_CREATE();
    if (check_axes("viewDims", viewDims, viewDimsNum)) return NULL;
    if (check_axes("storageDims", storageDims, storageDimsNum)) return NULL;

    void *handle;
    const size_t size = sizeof(art_tensor) + (2 * viewDimsNum + storageDimsNum) * sizeof(int64_t);
    art_tensor *tensor = art_handle_new(&art_tensor_kind, size, &handle);
    if (!tensor) {
        art_fail(ACL_ERROR_BAD_ALLOC, "no host memory for a tensor");
        return NULL;
    }
    *tensor = (art_tensor){
        .type = dataType,
        .format = format,
        .data = tensorData,
        .offset = offset,
        .rank = viewDimsNum,
        .storage_rank = storageDimsNum,
        .dims = tensor->arrays,
        .strides = tensor->arrays + viewDimsNum,
        .storage_dims = tensor->arrays + 2 * viewDimsNum,
    };
    uint64_t row_major = 1; /* wraps only for shapes that operators refuse */
    for (size_t axis = viewDimsNum; axis-- > 0; row_major *= (uint64_t)viewDims[axis]) {
        tensor->dims[axis] = viewDims[axis];
        tensor->strides[axis] = stride ? stride[axis] : (int64_t)row_major;
    }
    for (size_t axis = 0; axis < storageDimsNum; axis++) {
        tensor->storage_dims[axis] = storageDims[axis];
    }
    return handle;
}

aclnnStatus aclDestroyTensor(const aclTensor *tensor)
{
    ART_ENTER(ACLNN_ERR_INNER);
    return art_nn_destroy(&art_tensor_kind, "tensor", tensor);
}

aclScalar *aclCreateScalar(void *value, aclDataType dataType)
{
    ART_ENTER_CREATE();
    if (!value) {
        art_fail(ACLNN_ERR_PARAM_NULLPTR, "value is NULL");
        return NULL;
    }
    void *handle;
    art_scalar *scalar = art_handle_new(&art_scalar_kind, sizeof *scalar, &handle);
    if (!scalar) {
        art_fail(ACL_ERROR_BAD_ALLOC, "no host memory for a scalar");
        return NULL;
    }
    /* Any other type is for the operator to refuse. */
    art_number type;
    if (art_number_from_acl(dataType, &type)) memcpy(scalar->value, value, art_number_size(type));
    scalar->type = dataType;
    return handle;
}

aclnnStatus aclDestroyScalar(const aclScalar *scalar)
{
    ART_ENTER(ACLNN_ERR_INNER);
    return art_nn_destroy(&art_scalar_kind, "scalar", scalar);
}

/* C++'s operator new[](size_t, const std::nothrow_t &), in a process that has one. */
extern void *cxx_new_array(size_t size, const void *nothrow) __asm__("_ZnamRKSt9nothrow_t")
    __attribute__((weak, visibility("default")));

/* Callers delete[] the copy, and sanitizers or a replaced allocator tell that from free(). */
static aclnnStatus copy_out(const int64_t *values, size_t count, int64_t **array, uint64_t *length)
{
    const char nothrow = 0;
    const size_t size = (count ? count : 1) * sizeof *values;
    int64_t *copy = cxx_new_array ? cxx_new_array(size, &nothrow) : malloc(size);
    if (!copy) return art_fail(ACLNN_ERR_INNER, "no host memory for %zu numbers", count);
    *array = memcpy(copy, values, count * sizeof *values);
    *length = count;
    return ACLNN_SUCCESS;
}

/* Starts a getter: declares `object`, the tensor behind the argument `tensor`. */
#define ENTER_GETTER(output)                                             \
    ART_ENTER(ACLNN_ERR_INNER);                                          \
    ART_REQUIRE(output, ACLNN_ERR_PARAM_NULLPTR);                        \
    const art_tensor *object = art_handle_get(&art_tensor_kind, tensor); \
    if (!object) return art_nn_bad_handle(&art_tensor_kind, "tensor", tensor)

aclnnStatus aclGetViewShape(const aclTensor *tensor, int64_t **viewDims, uint64_t *viewDimsNum)
{
    ENTER_GETTER(viewDims);
    ART_REQUIRE(viewDimsNum, ACLNN_ERR_PARAM_NULLPTR);
    return copy_out(object->dims, object->rank, viewDims, viewDimsNum);
}

aclnnStatus aclGetViewStrides(const aclTensor *tensor, int64_t **stridesValue, uint64_t *stridesNum)
{
    ENTER_GETTER(stridesValue);
    ART_REQUIRE(stridesNum, ACLNN_ERR_PARAM_NULLPTR);
    return copy_out(object->strides, object->rank, stridesValue, stridesNum);
}

aclnnStatus aclGetStorageShape(const aclTensor *tensor, int64_t **storageDims,
                               uint64_t *storageDimsNum)
{
    ENTER_GETTER(storageDims);
    ART_REQUIRE(storageDimsNum, ACLNN_ERR_PARAM_NULLPTR);
    return copy_out(object->storage_dims, object->storage_rank, storageDims, storageDimsNum);
}

aclnnStatus aclGetViewOffset(const aclTensor *tensor, int64_t *offset)
{
    ENTER_GETTER(offset);
    *offset = object->offset;
    return ACLNN_SUCCESS;
}

aclnnStatus aclGetFormat(const aclTensor *tensor, aclFormat *format)
{
    ENTER_GETTER(format);
    *format = object->format;
    return ACLNN_SUCCESS;
}

aclnnStatus aclGetDataType(const aclTensor *tensor, aclDataType *dataType)
{
    ENTER_GETTER(dataType);
    *dataType = object->type;
    return ACLNN_SUCCESS;
}
