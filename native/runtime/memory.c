/* Allocating and freeing. */
#include "runtime/memory.h"

#include <string.h>

#include "os/vm.h"
#include "runtime/device.h"
#include "runtime/gate.h"
#include "runtime/kernel.h"
#include "runtime/observer.h"
#include "runtime/settings.h"
#include "runtime/state.h"

enum { SIZE_UNIT = 32 };

static struct {
    art_list live;
    uint64_t allocations;
    size_t used[ART_MAX_DEVICES], all_devices_used, pinned;
} memory;

const art_list *art_live_blocks(void)
{
    return &memory.live;
}

uint64_t art_newest_allocation(void)
{
    return memory.allocations;
}

size_t art_device_memory_used(int device)
{
    return memory.used[device];
}

art_pointer_class art_classify(const void *pointer)
{
    const art_arena *arena = art_arena_find(pointer);
    if (arena) return arena->kind == ART_PINNED_MEMORY ? ART_PINNED : ART_ON_DEVICE;
    return art_is_registered(pointer) ? ART_PINNED : ART_PAGEABLE;
}

bool art_is_device_memory(const void *pointer)
{
    return art_classify(pointer) == ART_ON_DEVICE;
}

size_t art_bytes_from(const void *pointer)
{
    if (!art_is_device_memory(pointer)) return art_mapped_bytes_from(pointer);
    const art_block *block = art_block_find(pointer);
    const size_t offset = (uintptr_t)pointer - (uintptr_t)block->base;
    return block->state == ART_BLOCK_LIVE ? block->size - art_min(offset, block->size) : 0;
}

static size_t host_room(void)
{
    return art_settings.host_memory -
           art_min(art_settings.host_memory, memory.all_devices_used + memory.pinned);
}

static size_t device_room(int device)
{
    const size_t room = art_settings.device_memory - memory.used[device];
    return art_settings.memory_chosen ? room : art_min(room, host_room());
}

static aclError check_room(art_memory_kind kind, int device, size_t padded)
{
    if (kind == ART_PINNED_MEMORY) {
        if (padded <= host_room()) return ACL_SUCCESS;
        return art_fail(ACL_ERROR_RT_MEMORY_ALLOCATION,
                        "out of host memory: %zu bytes needed, %zu free", padded, host_room());
    }
    if (padded <= device_room(device)) return ACL_SUCCESS;
    return art_fail(ACL_ERROR_RT_MEMORY_ALLOCATION,
                    "out of memory on device %d: %zu bytes needed, %zu of %zu free "
                    "(ASCENDRT_MEMORY sets the capacity)",
                    device, padded, device_room(device), art_settings.device_memory);
}

aclError art_check_device_room(size_t size)
{
    art_context *context;
    ART_TRY(art_context_current(&context));
    return check_room(ART_DEVICE_MEMORY, context->device, size);
}

static void account(const art_block *block, size_t change)
{
    if (block->arena->kind == ART_PINNED_MEMORY) {
        memory.pinned += change;
    } else {
        memory.used[block->device] += change;
        memory.all_devices_used += change;
    }
}

/* NULL after leaving a message and *status. */
static art_block *new_block(art_memory_kind kind, size_t size, size_t extra, bool internal,
                            aclError *status)
{
    const size_t padded = art_size_add(art_round_up(size, SIZE_UNIT), extra);
    art_context *context;
    *status = art_context_current(&context);
    if (!*status) *status = check_room(kind, context->device, padded);
    if (*status) return NULL;
    art_block *block = art_heap_take(kind, padded, internal);
    if (!block) {
        *status = art_fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "the system refused %zu bytes", padded);
        return NULL;
    }
    block->size = size;
    block->serial = ++memory.allocations;
    block->state = ART_BLOCK_LIVE;
    block->device = context->device;
    block->internal = internal;
    block->allocated_at = art_current_call()->site;
    art_append(&memory.live, &block->link);
    account(block, padded);
    ART_NOTIFY(allocated, block);
    return block;
}

static aclError allocate(art_memory_kind kind, size_t size, size_t extra, void **pointer)
{
    aclError status;
    const art_block *block = new_block(kind, size, extra, false, &status);
    if (block) *pointer = block->base;
    return status;
}

static void retire(art_block *block, art_block_state state)
{
    const art_call *call = art_current_call();
    art_unlink(&block->link);
    account(block, 0 - block->padded);
    block->state = state;
    block->freed_at = call ? call->site : (art_site){0};
    block->freed_after = art_newest_task();
    ART_NOTIFY(freed, block);
    art_release_after_kernels(block);
}

void art_memory_reclaim(int device)
{
    ART_EACH(link, &memory.live)
    {
        art_block *block = ART_OWNER(link, art_block, link);
        if (block->device == device && block->arena->kind != ART_PINNED_MEMORY)
            retire(block, ART_BLOCK_RECLAIMED);
    }
}

void art_memory_reset(bool discard)
{
    while (discard && memory.live.first)
        retire(ART_OWNER(memory.live.first, art_block, link), ART_BLOCK_RECLAIMED);
    memset(&memory, 0, sizeof memory);
    art_registrations_reset();
    art_heap_reset(discard);
}

aclError art_workspace_allocate(size_t size, art_workspace *workspace)
{
    aclError status;
    const art_block *block = new_block(ART_DEVICE_MEMORY, size, 0, true, &status);
    if (block) *workspace = (art_workspace){block->base, size, block->serial};
    return status;
}

void art_workspace_free(art_workspace *workspace)
{
    art_block *block = art_block_find(workspace->base);
    if (block && block->state == ART_BLOCK_LIVE && block->internal &&
        block->serial == workspace->serial)
        retire(block, ART_BLOCK_FREED);
    workspace->base = NULL;
}

static aclError check_size(size_t size, size_t extra)
{
    if (!size) return art_fail(ACL_ERROR_INVALID_PARAM, "size=0, need at least 1 byte");
    if (size > SIZE_MAX - SIZE_UNIT - extra)
        return art_fail(ACL_ERROR_INVALID_PARAM, "size=%zu overflows once it is padded", size);
    return ACL_SUCCESS;
}

static size_t extra_bytes(aclrtMemMallocPolicy policy)
{
    const bool gigantic =
        policy == ACL_MEM_MALLOC_HUGE1G_ONLY || policy == ACL_MEM_MALLOC_HUGE1G_ONLY_P2P;
    return gigantic || art_settings.soc->arch == ART_ARCH_950 ? 0 : SIZE_UNIT;
}

aclError aclrtMalloc(void **devPtr, size_t size, aclrtMemMallocPolicy policy)
{
    ART_ENTER(ACL_ERROR_RT_MEMORY_ALLOCATION);
    ART_REQUIRE(devPtr, ACL_ERROR_INVALID_PARAM);
    ART_TRY(check_size(size, extra_bytes(policy)));
    return allocate(ART_DEVICE_MEMORY, size, extra_bytes(policy), devPtr);
}

aclError aclrtMallocAlign32(void **devPtr, size_t size, aclrtMemMallocPolicy policy)
{
    ART_ENTER(ACL_ERROR_RT_MEMORY_ALLOCATION);
    (void)policy;
    ART_REQUIRE(devPtr, ACL_ERROR_INVALID_PARAM);
    ART_TRY(check_size(size, 0));
    return allocate(ART_DEVICE_MEMORY, size, 0, devPtr);
}

aclError aclrtMallocCached(void **devPtr, size_t size, aclrtMemMallocPolicy policy)
{
    ART_ENTER(ACL_ERROR_RT_MEMORY_ALLOCATION);
    ART_REQUIRE(devPtr, ACL_ERROR_INVALID_PARAM);
    ART_TRY(check_size(size, extra_bytes(policy)));
    if (art_round_up(size, SIZE_UNIT) + extra_bytes(policy) > (size_t)1 << 50)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID, "size=%zu, need at most 2^50 with its padding",
                        size);
    return allocate(ART_DEVICE_MEMORY, size, extra_bytes(policy), devPtr);
}

static aclError check_attribute_array(const aclrtMallocConfig *cfg)
{
    if (cfg && !cfg->attrs)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "cfg->attrs is NULL; pass cfg=NULL for no attributes");
    if (cfg && cfg->numAttrs > PTRDIFF_MAX / sizeof *cfg->attrs)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "cfg->numAttrs=%zu is more than an array can hold", cfg->numAttrs);
    return ACL_SUCCESS;
}

aclError aclrtMallocWithCfg(void **devPtr, size_t size, aclrtMemMallocPolicy policy,
                            aclrtMallocConfig *cfg)
{
    ART_ENTER(ACL_ERROR_RT_MEMORY_ALLOCATION);
    (void)policy;
    ART_REQUIRE(devPtr, ACL_ERROR_INVALID_PARAM);
    if (cfg && cfg->numAttrs) ART_REQUIRE(cfg->attrs, ACL_ERROR_INVALID_PARAM);
    if (!size) return check_size(size, 0);
    ART_TRY(check_attribute_array(cfg));
    art_context *context;
    ART_TRY(art_context_current(&context));
    for (size_t i = 0; cfg && i < cfg->numAttrs; i++) {
        const aclrtMallocAttribute *given = &cfg->attrs[i];
        if ((unsigned)given->attr > ACL_RT_MEM_ATTR_DEVICE_ID)
            return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                            "cfg->attrs[%zu].attr=%d, need RSV, MODULE_ID or DEVICE_ID", i,
                            (int)given->attr);
        if (given->attr == ACL_RT_MEM_ATTR_DEVICE_ID &&
            given->value.deviceId != (uint32_t)context->device)
            return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                            "cfg->attrs[%zu] names device %u, need the current device %d", i,
                            given->value.deviceId, context->device);
    }
    return allocate(ART_DEVICE_MEMORY, size, 0, devPtr);
}

aclError aclrtMemAllocManaged(void **ptr, uint64_t size, uint32_t flag)
{
    ART_ENTER(ACL_ERROR_RT_MEMORY_ALLOCATION);
    ART_REQUIRE(ptr, ACL_ERROR_INVALID_PARAM);
    ART_TRY(check_size(size, 0));
    if (flag != ACL_RT_MEM_ATTACH_GLOBAL)
        return art_fail(ACL_ERROR_INVALID_PARAM, "flag=%u, need ACL_RT_MEM_ATTACH_GLOBAL (1)",
                        flag);
    return allocate(ART_MANAGED_MEMORY, size, 0, ptr);
}

aclError aclrtMallocHost(void **hostPtr, size_t size)
{
    ART_ENTER(ACL_ERROR_RT_MEMORY_ALLOCATION);
    ART_REQUIRE(hostPtr, ACL_ERROR_INVALID_PARAM);
    if (!size) return check_size(size, 0);
    return allocate(ART_PINNED_MEMORY, size, 0, hostPtr);
}

aclError aclrtMallocHostWithCfg(void **ptr, uint64_t size, aclrtMallocConfig *cfg)
{
    ART_ENTER(ACL_ERROR_RT_MEMORY_ALLOCATION);
    ART_REQUIRE(ptr, ACL_ERROR_INVALID_PARAM);
    if (!size) return check_size(size, 0);
    ART_TRY(check_attribute_array(cfg));
    for (size_t i = 0; cfg && i < cfg->numAttrs; i++) {
        const aclrtMallocAttrType attr = cfg->attrs[i].attr;
        if (attr != ACL_RT_MEM_ATTR_MODULE_ID && attr != ACL_RT_MEM_ATTR_VA_FLAG)
            return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                            "cfg->attrs[%zu].attr=%d, need MODULE_ID or VA_FLAG", i, (int)attr);
    }
    return allocate(ART_PINNED_MEMORY, size, 0, ptr);
}

/* Why this call may not free `pointer`; NULL if it may. */
static const char *free_mistake(const art_block *block, const void *pointer, bool host)
{
    if (!block) return host ? "did not come from aclrtMallocHost" : "did not come from aclrtMalloc";
    if ((block->arena->kind == ART_PINNED_MEMORY) != host)
        return host ? "is device memory, which aclrtFree frees"
                    : "is pinned host memory, which aclrtFreeHost frees";
    if (block->base != pointer) return "is not the start of its allocation";
    if (block->state == ART_BLOCK_RECLAIMED)
        return "went with the reset of its device, or with its last context; free memory first";
    if (block->state != ART_BLOCK_LIVE) return "was already freed";
    return block->internal ? "is the workspace of a library handle, which frees it itself" : NULL;
}

static aclError free_pointer(void *pointer, bool host)
{
    ART_TRY(art_check_not_forked());
    art_block *block = art_block_find(pointer);
    const char *mistake = free_mistake(block, pointer, host);
    if (!mistake) {
        retire(block, ART_BLOCK_FREED);
        return ACL_SUCCESS;
    }
    ART_NOTIFY(bad_free, block, mistake);
    const bool reclaimed =
        !host && block && block->base == pointer && block->state == ART_BLOCK_RECLAIMED;
    return art_fail(reclaimed ? ACL_ERROR_RT_DRV_INTERNAL_ERROR : ACL_ERROR_RT_PARAM_INVALID,
                    "%s=%p %s", host ? "hostPtr" : "devPtr", pointer, mistake);
}

aclError aclrtFree(void *devPtr)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    ART_REQUIRE(devPtr, ACL_ERROR_INVALID_PARAM);
    return free_pointer(devPtr, false);
}

aclError aclrtFreeHost(void *hostPtr)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    ART_REQUIRE(hostPtr, ACL_ERROR_INVALID_PARAM);
    return free_pointer(hostPtr, true);
}

aclError aclrtFreeWithDevSync(void *devPtr)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    ART_REQUIRE(devPtr, ACL_ERROR_INVALID_PARAM);
    ART_TRY(art_synchronize_context(ART_NEVER));
    return free_pointer(devPtr, false);
}

aclError aclrtFreeHostWithDevSync(void *hostPtr)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    ART_REQUIRE(hostPtr, ACL_ERROR_INVALID_PARAM);
    ART_TRY(art_synchronize_context(ART_NEVER));
    return free_pointer(hostPtr, true);
}

/* Host and device share one coherent memory here, so only the checks remain. */
static aclError maintain_cache(const void *devPtr, size_t size)
{
    ART_REQUIRE(devPtr, ACL_ERROR_INVALID_PARAM);
    return size ? art_check_context() : check_size(size, 0);
}

aclError aclrtMemFlush(void *devPtr, size_t size)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    return maintain_cache(devPtr, size);
}

aclError aclrtMemInvalidate(void *devPtr, size_t size)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    return maintain_cache(devPtr, size);
}

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t *free, size_t *total)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    ART_REQUIRE(free, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(total, ACL_ERROR_INVALID_PARAM);
    if ((unsigned)attr > ACL_MEM_P2P_HUGE1G)
        return art_fail(ACL_ERROR_RT_INVALID_MEMORY_TYPE, "attr=%d is not an aclrtMemAttr",
                        (int)attr);
    art_context *context;
    ART_TRY(art_context_current(&context));
    const bool ddr = attr == ACL_DDR_MEM || attr == ACL_DDR_MEM_HUGE ||
                     attr == ACL_DDR_MEM_NORMAL || attr == ACL_DDR_MEM_P2P_HUGE ||
                     attr == ACL_DDR_MEM_P2P_NORMAL;
    *free = ddr ? 0 : device_room(context->device);
    *total = ddr ? 0 : art_settings.device_memory;
    return ACL_SUCCESS;
}

aclError aclrtPointerGetAttributes(const void *ptr, aclrtPtrAttributes *attributes)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    ART_REQUIRE(ptr, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(attributes, ACL_ERROR_INVALID_PARAM);
    static const aclrtMemLocationType types[] = {
        [ART_DEVICE_MEMORY] = ACL_MEM_LOCATION_TYPE_DEVICE,
        [ART_MANAGED_MEMORY] = ACL_MEM_LOCATION_TYPE_MANAGED,
        [ART_PINNED_MEMORY] = ACL_MEM_LOCATION_TYPE_HOST,
    };
    aclrtMemLocation location = {0, art_is_registered(ptr) ? ACL_MEM_LOCATION_TYPE_HOST
                                                           : ACL_MEM_LOCATION_TYPE_UNREGISTERED};
    const art_block *block = art_block_find(ptr);
    if (block && block->state == ART_BLOCK_LIVE) {
        location.type = types[block->arena->kind];
        if (block->arena->kind != ART_PINNED_MEMORY) location.id = (uint32_t)block->device;
    }
    *attributes = (aclrtPtrAttributes){.location = location, .pageSize = (uint32_t)art_page_size()};
    return ACL_SUCCESS;
}
