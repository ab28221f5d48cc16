/* aclrtReduceAsync, which in spite of its name is element-wise. */
#include <inttypes.h>

#include "nn/job.h"
#include "nn/types.h"
#include "runtime/soc.h"

static bool is_listed(aclDataType type)
{
    static const aclDataType listed[] = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16,  ACL_INT4,   ACL_INT8,
                                         ACL_INT16, ACL_INT32,   ACL_UINT8, ACL_UINT16, ACL_UINT32};
    for (size_t i = 0; i < ART_COUNT(listed); i++) {
        if (listed[i] == type) return true;
    }
    return false;
}

static bool chip_has(aclDataType type)
{
    if (type == ACL_UINT32) return art_active_soc()->arch == ART_ARCH_950;
    return type != ACL_INT4 && type != ACL_UINT8 && type != ACL_UINT16;
}

static aclError check_aligned(const char *name, const void *address, size_t size)
{
    if ((uintptr_t)address % size == 0) return ACL_SUCCESS;
    return art_fail(ACL_ERROR_RT_ADDR_UNALIGNED, "%s=%p, need a multiple of the element size %zu",
                    name, address, size);
}

aclError aclrtReduceAsync(void *dst, const void *src, uint64_t count, aclrtReduceKind kind,
                          aclDataType type, aclrtStream stream, void *reserve)
{
    static const art_operation operations[] = {ART_OPERATION_ADD, ART_OPERATION_MAX,
                                               ART_OPERATION_MIN, ART_OPERATION_EQUAL};
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(dst, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(src, ACL_ERROR_INVALID_PARAM);
    if (reserve) return art_fail(ACL_ERROR_INVALID_PARAM, "reserve=%p, need NULL", reserve);
    if (!is_listed(type)) {
        return art_fail(ACL_ERROR_INVALID_PARAM,
                        "type=%d, need ACL_FLOAT, ACL_FLOAT16, ACL_BF16 or an integer type of up "
                        "to 32 bits",
                        (int)type);
    }
    ART_TRY(art_check_stream_handle(stream));
    if (count == 0) return art_fail(ACL_ERROR_RT_PARAM_INVALID, "count=0, need > 0");
    const size_t operation = (size_t)kind - ACL_RT_MEMCPY_SDMA_AUTOMATIC_SUM;
    if (operation >= ART_COUNT(operations)) {
        return art_fail(ACL_ERROR_RT_PARAM_INVALID, "kind=%d, need an aclrtReduceKind, 10 to 13",
                        (int)kind);
    }
    if (kind == ACL_RT_MEMCPY_SDMA_AUTOMATIC_SUM && count > UINT64_C(4) << 30) {
        return art_fail(ACL_ERROR_RT_PARAM_INVALID, "count=%" PRIu64 ", need <= 4 GiB for a sum",
                        count);
    }
    ART_TRY(art_check_stream_owner(stream));
    art_number number;
    if (!chip_has(type) || !art_number_from_acl(type, &number)) {
        return art_fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "type=%d is not one that %s can reduce",
                        (int)type, art_active_soc()->name);
    }
    const size_t size = art_number_size(number);
    ART_TRY(check_aligned("dst", dst, size));
    ART_TRY(check_aligned("src", src, size));

    const art_operand target = {"dst", number, dst, 0, {1}}, source = {"src", number, src, 0, {1}};
    const art_job_request request = {.operation = operations[operation],
                                     .promoted = number,
                                     .rank = 1,
                                     .dims = {count / size},
                                     .operands = {target, target, source}};
    art_job job;
    art_job_plan(&job, &request);
    return art_job_submit(&job, stream);
}
