/* Batches of copies between host and device. */
#include "runtime/copy.h"
#include "runtime/gate.h"
#include "runtime/memory.h"
#include "runtime/state.h"

enum { MAX_SYNCHRONOUS_BATCH = 4096 };

typedef struct batch {
    void **dsts;
    const size_t *destMaxs;
    void **srcs;
    const size_t *sizes;
    size_t count;
    const aclrtMemcpyBatchAttr *attrs;
    const size_t *attrsIndexes;
    size_t attr_count;
} batch;

/* The checks that give ACL_ERROR_INVALID_PARAM. *empty is set if there is nothing to copy. */
static aclError check_arrays(const batch *given, bool *empty)
{
    if (!given->sizes) return art_fail(ACL_ERROR_INVALID_PARAM, "sizes is NULL");
    if (!given->count) return art_fail(ACL_ERROR_INVALID_PARAM, "numBatches=0, need at least 1");
    if (given->count > PTRDIFF_MAX / sizeof(size_t))
        return art_fail(ACL_ERROR_INVALID_PARAM, "numBatches=%zu is more than an array can hold",
                        given->count);
    *empty = true;
    for (size_t i = 0; *empty && i < given->count; i++) *empty = !given->sizes[i];
    if (*empty) return ACL_SUCCESS;
    const char *missing = !given->dsts           ? "dsts"
                          : !given->destMaxs     ? "destMaxs"
                          : !given->srcs         ? "srcs"
                          : !given->attrs        ? "attrs"
                          : !given->attrsIndexes ? "attrsIndexes"
                                                 : NULL;
    if (missing) {
        art_fail(ACL_ERROR_INVALID_PARAM, "%s is NULL", missing);
        return ACL_ERROR_INVALID_PARAM;
    }
    for (size_t i = 0; i < given->count; i++)
        if (given->sizes[i] > given->destMaxs[i])
            return art_fail(ACL_ERROR_INVALID_PARAM,
                            "sizes[%zu]=%zu, need at most destMaxs[%zu]=%zu", i, given->sizes[i], i,
                            given->destMaxs[i]);
    for (size_t i = 0; given->attr_count <= given->count && i < given->attr_count; i++)
        for (size_t byte = 0; byte < sizeof given->attrs[i].rsv; byte++)
            if (given->attrs[i].rsv[byte])
                return art_fail(ACL_ERROR_INVALID_PARAM, "attrs[%zu].rsv[%zu] is reserved, need 0",
                                i, byte);
    return ACL_SUCCESS;
}

static aclError check_indexes(const batch *given)
{
    if (!given->attr_count || given->attr_count > given->count)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID, "numAttrs=%zu, need 1 to numBatches=%zu",
                        given->attr_count, given->count);
    for (size_t i = 0; i < given->attr_count; i++) {
        const size_t index = given->attrsIndexes[i];
        if (i ? index <= given->attrsIndexes[i - 1] || index >= given->count : index != 0)
            return art_fail(
                ACL_ERROR_RT_PARAM_INVALID,
                "attrsIndexes[%zu]=%zu; they must start at 0, rise, and stay below numBatches=%zu",
                i, index, given->count);
    }
    return ACL_SUCCESS;
}

static aclError check_location(const char *array, size_t index, const void *pointer,
                               aclrtMemLocation stated)
{
    if (!pointer) return art_fail(ACL_ERROR_RT_PARAM_INVALID, "%s[%zu] is NULL", array, index);
    if (!art_is_device_memory(pointer)) {
        if (stated.type == ACL_MEM_LOCATION_TYPE_HOST ||
            stated.type == ACL_MEM_LOCATION_TYPE_HOST_NUMA ||
            stated.type == ACL_MEM_LOCATION_TYPE_UNREGISTERED)
            return ACL_SUCCESS;
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "%s[%zu] is host memory, but its attribute has location type %d", array,
                        index, (int)stated.type);
    }
    const int device = art_block_find(pointer)->device;
    if (stated.type == ACL_MEM_LOCATION_TYPE_DEVICE && stated.id == (uint32_t)device)
        return ACL_SUCCESS;
    return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                    "%s[%zu] is on device %d, but its attribute has location type %d and id %u",
                    array, index, device, (int)stated.type, stated.id);
}

/* *attr is the index of the previous entry's attribute, and becomes this one's. */
static aclError check_entry(const batch *given, size_t index, size_t *attr)
{
    if (*attr + 1 < given->attr_count && given->attrsIndexes[*attr + 1] == index) ++*attr;
    ART_TRY(check_location("dsts", index, given->dsts[index], given->attrs[*attr].dstLoc));
    ART_TRY(check_location("srcs", index, given->srcs[index], given->attrs[*attr].srcLoc));
    if (art_is_device_memory(given->dsts[index]) != art_is_device_memory(given->srcs[index]))
        return ACL_SUCCESS;
    return art_fail(
        ACL_ERROR_RT_PARAM_INVALID,
        "dsts[%zu] and srcs[%zu] are on the same side; need one on the host and one on a device",
        index, index);
}

static art_copy entry(const batch *given, size_t index)
{
    return art_flat_copy(given->dsts[index], given->srcs[index], given->sizes[index]);
}

static aclError copy_now(const batch *given, size_t *failed)
{
    bool empty = false;
    ART_TRY(check_arrays(given, &empty));
    *failed = SIZE_MAX;
    if (empty) return ACL_SUCCESS;
    if (given->count > MAX_SYNCHRONOUS_BATCH)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID, "numBatches=%zu, need at most %d", given->count,
                        MAX_SYNCHRONOUS_BATCH);
    ART_TRY(check_indexes(given));
    ART_TRY(art_check_not_forked());
    size_t attr = 0;
    for (*failed = 0; *failed < given->count; ++*failed) {
        const art_copy copy = entry(given, *failed);
        ART_TRY(check_entry(given, *failed, &attr));
        ART_TRY(art_check_copy(&copy));
    }
    for (*failed = 0; *failed < given->count; ++*failed) {
        const art_copy copy = entry(given, *failed);
        if (copy.width) ART_TRY(art_copy_now(&copy));
    }
    *failed = SIZE_MAX;
    return ACL_SUCCESS;
}

static aclError copy_async(const batch *given, size_t *failed, aclrtStream stream)
{
    bool empty = false;
    ART_TRY(check_arrays(given, &empty));
    *failed = SIZE_MAX;
    if (empty) return ACL_SUCCESS;
    ART_TRY(art_check_stream_handle(stream));
    ART_TRY(check_indexes(given));
    ART_TRY(art_check_context());
    size_t attr = 0;
    for (*failed = 0; *failed < given->count; ++*failed) {
        const art_copy copy = entry(given, *failed);
        if (!copy.width)
            return art_fail(ACL_ERROR_RT_PARAM_INVALID, "sizes[%zu]=0, need at least 1 byte",
                            *failed);
        ART_TRY(check_entry(given, *failed, &attr));
        ART_TRY(art_copy_async(&copy,
                               art_is_device_memory(copy.dst) ? ACL_MEMCPY_HOST_TO_DEVICE
                                                              : ACL_MEMCPY_DEVICE_TO_HOST,
                               stream));
    }
    *failed = SIZE_MAX;
    return ACL_SUCCESS;
}

aclError aclrtMemcpyBatch(void **dsts, size_t *destMaxs, void **srcs, size_t *sizes,
                          size_t numBatches, aclrtMemcpyBatchAttr *attrs, size_t *attrsIndexes,
                          size_t numAttrs, size_t *failIndex)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    ART_REQUIRE(failIndex, ACL_ERROR_INVALID_PARAM);
    return copy_now(
        &(batch){dsts, destMaxs, srcs, sizes, numBatches, attrs, attrsIndexes, numAttrs},
        failIndex);
}

aclError aclrtMemcpyBatchV2(void **dsts, size_t *destMaxs, void **srcs, size_t *sizes,
                            size_t numBatches, aclrtMemcpyBatchAttr *attrs, size_t *attrsIndexes,
                            size_t numAttrs)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    size_t failed;
    return copy_now(
        &(batch){dsts, destMaxs, srcs, sizes, numBatches, attrs, attrsIndexes, numAttrs}, &failed);
}

aclError aclrtMemcpyBatchAsync(void **dsts, size_t *destMaxs, void **srcs, size_t *sizes,
                               size_t numBatches, aclrtMemcpyBatchAttr *attrs, size_t *attrsIndexes,
                               size_t numAttrs, size_t *failIndex, aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    ART_REQUIRE(failIndex, ACL_ERROR_INVALID_PARAM);
    return copy_async(
        &(batch){dsts, destMaxs, srcs, sizes, numBatches, attrs, attrsIndexes, numAttrs}, failIndex,
        stream);
}

aclError aclrtMemcpyBatchAsyncV2(void **dsts, size_t *destMaxs, void **srcs, size_t *sizes,
                                 size_t numBatches, aclrtMemcpyBatchAttr *attrs,
                                 size_t *attrsIndexes, size_t numAttrs, aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    size_t failed;
    return copy_async(
        &(batch){dsts, destMaxs, srcs, sizes, numBatches, attrs, attrsIndexes, numAttrs}, &failed,
        stream);
}
