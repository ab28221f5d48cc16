/* Host memory that the program has registered. A mapped range's device address is its own. */
#include "os/array.h"
#include "os/vm.h"
#include "runtime/gate.h"
#include "runtime/memory.h"

typedef struct registration {
    uintptr_t begin, end;
    bool mapped;
} registration;

static registration *ranges; /* disjoint, by address */
static size_t range_count, range_capacity;

/* The index of the first range that ends after `address`. */
static size_t first_after(uintptr_t address)
{
    size_t low = 0;
    for (size_t high = range_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (ranges[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static registration *find(const void *pointer)
{
    const size_t at = first_after((uintptr_t)pointer);
    return at < range_count && ranges[at].begin <= (uintptr_t)pointer ? &ranges[at] : NULL;
}

bool art_is_registered(const void *pointer)
{
    return find(pointer) != NULL;
}

size_t art_mapped_bytes_from(const void *pointer)
{
    const registration *range = find(pointer);
    return range && range->mapped ? range->end - (uintptr_t)pointer : 0;
}

bool art_is_mapped(const void *pointer, size_t size)
{
    return art_max(size, 1) <= art_mapped_bytes_from(pointer);
}

void art_registrations_reset(void)
{
    range_count = 0;
}

static aclError check_range(const void *ptr, uint64_t size)
{
    ART_REQUIRE(ptr, ACL_ERROR_INVALID_PARAM);
    return size ? ACL_SUCCESS : art_fail(ACL_ERROR_INVALID_PARAM, "size=0, need at least 1 byte");
}

static aclError add(const void *ptr, size_t size, bool mapped)
{
    ART_TRY(art_check_context());
    const registration range = {(uintptr_t)ptr, art_size_add((uintptr_t)ptr, size), mapped};
    const size_t at = first_after(range.begin);
    if (at < range_count && ranges[at].begin < range.end)
        return art_fail(ACL_ERROR_HOST_MEMORY_ALREADY_REGISTERED,
                        "ptr=%p with size=%zu overlaps the range registered at %p", ptr, size,
                        (void *)ranges[at].begin);
    if (art_is_device_memory(ptr) || !art_vm_seems_mapped(ptr, size))
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "ptr=%p with size=%zu is not host memory of this process", ptr, size);
    if (!art_reserve((void *)&ranges, &range_capacity, range_count + 1, sizeof *ranges))
        return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    memmove(&ranges[at + 1], &ranges[at], (range_count++ - at) * sizeof *ranges);
    ranges[at] = range;
    return ACL_SUCCESS;
}

aclError aclrtHostRegister(void *ptr, uint64_t size, aclrtHostRegisterType type, void **devPtr)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    ART_REQUIRE(devPtr, ACL_ERROR_INVALID_PARAM);
    ART_TRY(check_range(ptr, size));
    if ((unsigned)type & ~(unsigned)(ACL_HOST_REGISTER_IOMEMORY | ACL_HOST_REGISTER_READONLY))
        return art_fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                        "type=%#x has bits that aclrtHostRegisterType lacks", (unsigned)type);
    ART_TRY(add(ptr, size, true));
    *devPtr = ptr;
    return ACL_SUCCESS;
}

aclError aclrtHostRegisterV2(void *ptr, uint64_t size, uint32_t flag)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    ART_TRY(check_range(ptr, size));
    if (!flag || flag & ~(ACL_HOST_REG_MAPPED | ACL_HOST_REG_IOMEMORY | ACL_HOST_REG_READONLY |
                          ACL_HOST_REG_PINNED))
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "flag=%#x, need one or more ACL_HOST_REG_* bits", flag);
    return add(ptr, size, flag & ACL_HOST_REG_MAPPED);
}

aclError aclrtHostGetDevicePointer(void *pHost, void **pDevice, uint32_t flag)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    ART_REQUIRE(pHost, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(pDevice, ACL_ERROR_INVALID_PARAM);
    if (flag) return art_fail(ACL_ERROR_INVALID_PARAM, "flag=%u, need 0", flag);
    ART_TRY(art_check_context());
    if (!art_is_mapped(pHost, 1))
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "pHost=%p is not mapped; register it with ACL_HOST_REG_MAPPED", pHost);
    *pDevice = pHost;
    return ACL_SUCCESS;
}

aclError aclrtHostUnregister(void *ptr)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    ART_REQUIRE(ptr, ACL_ERROR_INVALID_PARAM);
    ART_TRY(art_check_context());
    registration *range = find(ptr);
    if (!range || range->begin != (uintptr_t)ptr)
        return art_fail(ACL_ERROR_HOST_MEMORY_NOT_REGISTERED,
                        "ptr=%p is not the start of a registered range", ptr);
    memmove(range, range + 1, (size_t)(&ranges[--range_count] - range) * sizeof *range);
    return ACL_SUCCESS;
}
