/* Streams made from a configuration record. */
#include <stdlib.h>
#include <string.h>

#include "runtime/handle.h"
#include "runtime/stream.h"

/* The record's fields are public, so the program gets its address and not its handle. */
typedef struct record {
    aclrtStreamConfigHandle config;
    void *handle;
} record;

static const art_handle_kind record_kind = {"stream configuration",
                                            "aclrtDestroyStreamConfigHandle", NULL};

static aclError check_live(const aclrtStreamConfigHandle *handle)
{
    ART_REQUIRE(handle, ACL_ERROR_INVALID_PARAM);
    art_handle_entry entry;
    for (size_t cursor = 0; art_handle_next(&cursor, &entry);)
        if (entry.kind == &record_kind && entry.object == handle) return ACL_SUCCESS;
    return art_fail(ACL_ERROR_INVALID_PARAM,
                    "handle=%p was destroyed, or did not come from aclrtCreateStreamConfigHandle",
                    (const void *)handle);
}

aclrtStreamConfigHandle *aclrtCreateStreamConfigHandle(void)
{
    ART_ENTER_CREATE();
    void *handle;
    record *created = art_handle_new(&record_kind, sizeof *created, &handle);
    if (!created) {
        art_fail_no_memory(ACL_ERROR_BAD_ALLOC);
        return NULL;
    }
    created->handle = handle;
    return &created->config;
}

aclError aclrtDestroyStreamConfigHandle(aclrtStreamConfigHandle *handle)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    ART_TRY(check_live(handle));
    art_handle_close(ART_OWNER(handle, record, config)->handle);
    free(handle);
    return ACL_SUCCESS;
}

aclError aclrtSetStreamConfigOpt(aclrtStreamConfigHandle *handle, aclrtStreamConfigAttr attr,
                                 const void *attrValue, size_t valueSize)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    ART_TRY(check_live(handle));
    ART_REQUIRE(attrValue, ACL_ERROR_INVALID_PARAM);
    if ((unsigned)attr > ACL_RT_STREAM_PRIORITY)
        return art_fail(ACL_ERROR_INVALID_PARAM, "attr=%d is not an aclrtStreamConfigAttr",
                        (int)attr);
    const bool narrow = attr == ACL_RT_STREAM_PRIORITY ||
                        (attr == ACL_RT_STREAM_FLAG && valueSize == sizeof(uint32_t));
    const size_t size = narrow ? sizeof(uint32_t) : sizeof(size_t);
    if (valueSize != size)
        return art_fail(ACL_ERROR_INVALID_PARAM, "valueSize=%zu, need %zu for attr=%d", valueSize,
                        size, (int)attr);
    size_t value = 0;
    memcpy(&value, attrValue, size); /* both architectures are little-endian */
    if (attr == ACL_RT_STREAM_PRIORITY && value > ART_LOWEST_PRIORITY)
        return art_fail(ACL_ERROR_INVALID_PARAM, "*attrValue=%zu, need a priority of 0 to %d",
                        value, ART_LOWEST_PRIORITY);
    if (attr == ACL_RT_STREAM_WORK_ADDR_PTR) handle->workptr = (void *)value;
    if (attr == ACL_RT_STREAM_WORK_SIZE) handle->workSize = value;
    if (attr == ACL_RT_STREAM_FLAG) handle->flag = value;
    if (attr == ACL_RT_STREAM_PRIORITY) handle->priority = (uint32_t)value;
    return ACL_SUCCESS;
}

/* A stream here needs no work area. */
aclError aclrtCreateStreamV2(aclrtStream *stream, const aclrtStreamConfigHandle *handle)
{
    ART_ENTER(ACL_ERROR_RT_NO_STREAM_RESOURCE);
    if (!stream || !handle) return art_stream_create(stream, 0, 0);
    ART_TRY(check_live(handle));
    return art_stream_create(stream, handle->priority, (uint32_t)handle->flag);
}
