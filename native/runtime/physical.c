/* Physical memory: a share of the device's capacity behind a handle, with no address. */
#include <inttypes.h>
#include <stdlib.h>

#include "runtime/device.h"
#include "runtime/gate.h"
#include "runtime/handle.h"

static const art_handle_kind physical_kind = {"physical memory handle", "aclrtFreePhysical", NULL};

static aclError check_properties(const aclrtPhysicalMemProp *prop)
{
    if (prop->allocationType != ACL_MEM_ALLOCATION_TYPE_PINNED)
        return art_fail(ACL_ERROR_INVALID_PARAM, "prop->allocationType=%d, need PINNED (0)",
                        (int)prop->allocationType);
    if ((unsigned)prop->memAttr > ACL_MEM_P2P_HUGE1G)
        return art_fail(ACL_ERROR_INVALID_PARAM, "prop->memAttr=%d is not an aclrtMemAttr",
                        (int)prop->memAttr);
    if (prop->location.type != ACL_MEM_LOCATION_TYPE_DEVICE)
        return art_fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                        "prop->location.type=%d; ascendrt has only DEVICE (1)",
                        (int)prop->location.type);
    art_context *context;
    ART_TRY(art_context_current(&context));
    if (prop->location.id != (uint32_t)context->device)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "prop->location.id=%u, need the current device %d", prop->location.id,
                        context->device);
    return ACL_SUCCESS;
}

aclError aclrtMallocPhysical(aclrtDrvMemHandle *handle, size_t size,
                             const aclrtPhysicalMemProp *prop, uint64_t flags)
{
    ART_ENTER(ACL_ERROR_RT_MEMORY_ALLOCATION);
    ART_REQUIRE(handle, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(prop, ACL_ERROR_INVALID_PARAM);
    if (!size) return art_fail(ACL_ERROR_INVALID_PARAM, "size=0, need at least 1 byte");
    if (flags) return art_fail(ACL_ERROR_INVALID_PARAM, "flags=%" PRIu64 ", need 0", flags);
    ART_TRY(check_properties(prop));

    art_workspace memory;
    ART_TRY(art_workspace_allocate(size, &memory));
    art_workspace *kept = art_handle_new(&physical_kind, sizeof memory, handle);
    if (!kept) {
        art_workspace_free(&memory);
        return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    }
    *kept = memory;
    return ACL_SUCCESS;
}

aclError aclrtFreePhysical(aclrtDrvMemHandle handle)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    ART_REQUIRE(handle, ACL_ERROR_INVALID_PARAM);
    art_workspace *memory = art_handle_get(&physical_kind, handle);
    if (!memory)
        return art_handle_fail(ACL_ERROR_RT_PARAM_INVALID, &physical_kind, "handle", handle);
    art_handle_close(handle);
    art_workspace_free(memory);
    free(memory);
    return ACL_SUCCESS;
}
