/* What a device says about itself. None of this needs an open device. */
#include <unistd.h>

#include "runtime/settings.h"
#include "runtime/stream.h"

enum { AI_CPUS = 6 };

static bool is_visible(int64_t id)
{
    return id >= 0 && id < art_settings.visible_devices;
}

static aclError check_visible(aclError status, const char *argument, int64_t id)
{
    if (is_visible(id)) return ACL_SUCCESS;
    return art_fail(status, "%s=%lld, need an id below the device count of %u", argument,
                    (long long)id, art_settings.visible_devices);
}

const char *aclrtGetSocName(void)
{
    ART_ENTER_CREATE();
    return art_settings.soc->name;
}

aclError aclrtGetRunMode(aclrtRunMode *runMode)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(runMode, ACL_ERROR_INVALID_PARAM);
    *runMode = ACL_HOST;
    return ACL_SUCCESS;
}

aclError aclrtCheckArchCompatibility(const char *socVersion, int32_t *canCompatible)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(socVersion, ACL_ERROR_RT_PARAM_INVALID);
    ART_REQUIRE(canCompatible, ACL_ERROR_RT_PARAM_INVALID);
    const art_soc *soc = art_soc_find(socVersion);
    if (!soc)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "socVersion='%.100s' is not a known chip, such as %s", socVersion,
                        art_settings.soc->name);
    *canCompatible = soc->arch == art_settings.soc->arch;
    return ACL_SUCCESS;
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t *value)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(value, ACL_ERROR_INVALID_PARAM);
    ART_TRY(check_visible(ACL_ERROR_RT_PARAM_INVALID, "deviceId", deviceId));
    const art_soc *soc = art_settings.soc;
    const int64_t simt = soc->arch == ART_ARCH_950; /* other chips read 0 for what only it has */
    const struct {
        aclrtDevAttr attr;
        int64_t value;
    } answers[] = {
        {ACL_DEV_ATTR_AICPU_CORE_NUM, AI_CPUS},
        {ACL_DEV_ATTR_AICORE_CORE_NUM, soc->cube_cores},
        {ACL_DEV_ATTR_CUBE_CORE_NUM, soc->cube_cores},
        {ACL_DEV_ATTR_VECTOR_CORE_NUM, soc->vector_cores},
        {ACL_DEV_ATTR_WARP_SIZE, simt * 32},
        {ACL_DEV_ATTR_MAX_THREAD_PER_VECTOR_CORE, simt * 2048},
        {ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE, simt * soc->unified_buffer},
        {ACL_DEV_ATTR_MAX_GRID_DIM_X, simt * 65535},
        {ACL_DEV_ATTR_MAX_GRID_DIM_Y, simt * 65535},
        {ACL_DEV_ATTR_MAX_GRID_DIM_Z, simt * 65535},
        {ACL_DEV_ATTR_MAX_BLOCK_PER_GRID, simt * 65535},
        {ACL_DEV_ATTR_MAX_THREADS_PER_BLOCK, simt * 2048},
        {ACL_DEV_ATTR_MAX_BLOCK_DIM_X, simt * 2048},
        {ACL_DEV_ATTR_MAX_BLOCK_DIM_Y, simt * 2048},
        {ACL_DEV_ATTR_MAX_BLOCK_DIM_Z, simt * 2048},
        {ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE, (int64_t)art_settings.device_memory},
        {ACL_DEV_ATTR_L2_CACHE_SIZE, (int64_t)soc->l2_mib << 20},
        {ACL_DEV_ATTR_SMP_ID, 0},
        {ACL_DEV_ATTR_PHY_CHIP_ID, art_settings.logical_id[deviceId]},
        {ACL_DEV_ATTR_SUPER_POD_DEVICE_ID, art_settings.logical_id[deviceId]},
        {ACL_DEV_ATTR_SUPER_POD_SERVER_ID, 0},
        {ACL_DEV_ATTR_SUPER_POD_ID, 0},
        {ACL_DEV_ATTR_CUST_OP_PRIVILEGE, 0},
        {ACL_DEV_ATTR_MAINBOARD_ID, 0},
        {ACL_DEV_ATTR_HD_CONNECT_TYPE, simt ? ACL_HOST_DEVICE_CONNECT_TYPE_PCIE : -1},
        {ACL_DEV_ATTR_DEVICE_FORM_FACTOR, simt ? ACL_DEVICE_FORM_FACTOR_PCIE_CARD : -1},
        {ACL_DEV_ATTR_IS_VIRTUAL, 0},
        {ACL_DEV_ATTR_NPU_ARCH, soc->arch},
    };
    for (size_t i = 0; i < ART_COUNT(answers); i++) {
        if (answers[i].attr != attr) continue;
        if (answers[i].value < 0)
            return art_fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "%s does not report attr=%d",
                            soc->name, (int)attr);
        *value = answers[i].value;
        return ACL_SUCCESS;
    }
    return art_fail(ACL_ERROR_RT_PARAM_INVALID, "attr=%d is not an aclrtDevAttr", (int)attr);
}

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t *value)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    ART_REQUIRE(value, ACL_ERROR_INVALID_PARAM);
    ART_TRY(check_visible(ACL_ERROR_INVALID_PARAM, "deviceId", deviceId));
    const art_soc *soc = art_settings.soc;
    const int64_t answers[] = {soc->cube_cores, soc->vector_cores, (int64_t)soc->l2_mib << 20};
    if ((unsigned)deviceInfo >= ART_COUNT(answers))
        return art_fail(ACL_ERROR_INVALID_PARAM, "deviceInfo=%d is not an aclDeviceInfo",
                        (int)deviceInfo);
    *value = answers[deviceInfo];
    return ACL_SUCCESS;
}

aclError aclrtGetDeviceCapability(int32_t deviceId, aclrtDevFeatureType devFeatureType,
                                  int32_t *value)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(value, ACL_ERROR_INVALID_PARAM);
    if (devFeatureType != ACL_FEATURE_TSCPU_TASK_UPDATE_SUPPORT_AIC_AIV &&
        devFeatureType != ACL_FEATURE_SYSTEM_MEMQ_EVENT_CROSS_DEV)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "devFeatureType=%d is not an aclrtDevFeatureType", (int)devFeatureType);
    ART_TRY(art_check_device("deviceId", deviceId));
    *value =
        ACL_DEV_FEATURE_NOT_SUPPORT; /* there are neither task updates nor memory queues here */
    return ACL_SUCCESS;
}

static const aclCannAttr cann_attributes[] = {ACL_CANN_ATTR_INF_NAN, ACL_CANN_ATTR_BF16};

static size_t cann_attribute_count(void)
{
    return art_soc_is_a2_or_later(art_settings.soc) ? ART_COUNT(cann_attributes) : 0;
}

aclError aclGetCannAttributeList(const aclCannAttr **cannAttrList, size_t *num)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    ART_REQUIRE(cannAttrList, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(num, ACL_ERROR_INVALID_PARAM);
    *cannAttrList = cann_attributes;
    *num = cann_attribute_count();
    return ACL_SUCCESS;
}

aclError aclGetCannAttribute(aclCannAttr cannAttr, int32_t *value)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    ART_REQUIRE(value, ACL_ERROR_INVALID_PARAM);
    if ((unsigned)cannAttr > ACL_CANN_ATTR_JIT_COMPILE)
        return art_fail(ACL_ERROR_INVALID_PARAM, "cannAttr=%d is not an aclCannAttr",
                        (int)cannAttr);
    *value = (size_t)cannAttr < cann_attribute_count();
    return ACL_SUCCESS;
}

aclError aclrtQueryDeviceStatus(int32_t deviceId, aclrtDeviceStatus *deviceStatus)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(deviceStatus, ACL_ERROR_INVALID_PARAM);
    ART_TRY(art_check_device("deviceId", deviceId));
    *deviceStatus = ACL_RT_DEVICE_STATUS_NORMAL;
    return ACL_SUCCESS;
}

aclError aclrtGetErrorVerbose(int32_t deviceId, aclrtErrorInfo *errorInfo)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(errorInfo, ACL_ERROR_INVALID_PARAM);
    ART_TRY(art_check_device("deviceId", deviceId));
    *errorInfo =
        (aclrtErrorInfo){.errorType = ACL_RT_NO_ERROR}; /* it tells of hardware faults only */
    return ACL_SUCCESS;
}

aclError aclrtGetDeviceUtilizationRate(int32_t deviceId, aclrtUtilizationInfo *utilizationInfo)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(utilizationInfo, ACL_ERROR_INVALID_PARAM);
    if (utilizationInfo->utilizationExtend)
        return art_fail(ACL_ERROR_INVALID_PARAM,
                        "utilizationInfo->utilizationExtend is reserved, need NULL");
    const int32_t idle = is_visible(deviceId) ? 0 : -1;
    *utilizationInfo = (aclrtUtilizationInfo){idle, idle, idle, -1, NULL};
    return ACL_SUCCESS;
}

aclError aclrtDeviceGetStreamPriorityRange(int32_t *leastPriority, int32_t *greatestPriority)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    if (leastPriority) *leastPriority = ART_LOWEST_PRIORITY;
    if (greatestPriority) *greatestPriority = 0;
    return ACL_SUCCESS;
}

aclError aclrtDeviceGetBareTgid(int32_t *pid)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(pid, ACL_ERROR_INVALID_PARAM);
    *pid = getpid();
    return ACL_SUCCESS;
}

aclError aclrtGetLogicDevIdByUserDevId(int32_t userDevid, int32_t *logicDevId)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(logicDevId, ACL_ERROR_INVALID_PARAM);
    ART_TRY(check_visible(ACL_ERROR_RT_INVALID_DEVICEID, "userDevid", userDevid));
    *logicDevId = art_settings.logical_id[userDevid];
    return ACL_SUCCESS;
}

aclError aclrtGetUserDevIdByLogicDevId(int32_t logicDevId, int32_t *userDevid)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(userDevid, ACL_ERROR_INVALID_PARAM);
    for (int32_t id = 0; is_visible(id); id++) {
        if (art_settings.logical_id[id] != logicDevId) continue;
        *userDevid = id;
        return ACL_SUCCESS;
    }
    return art_fail(ACL_ERROR_RT_INVALID_DEVICEID, "logicDevId=%d is not among the visible devices",
                    logicDevId);
}

/* Logical and physical ids are the same here. */
static aclError same_id(const char *argument, int32_t id, int32_t *same)
{
    if (id < 0 || id >= (int32_t)art_settings.all_devices)
        return art_fail(ACL_ERROR_RT_INVALID_DEVICEID, "%s=%d, need 0 to %u", argument, id,
                        art_settings.all_devices - 1);
    *same = id;
    return ACL_SUCCESS;
}

aclError aclrtGetLogicDevIdByPhyDevId(int32_t phyDevId, int32_t *logicDevId)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(logicDevId, ACL_ERROR_INVALID_PARAM);
    return same_id("phyDevId", phyDevId, logicDevId);
}

aclError aclrtGetPhyDevIdByLogicDevId(int32_t logicDevId, int32_t *phyDevId)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(phyDevId, ACL_ERROR_INVALID_PARAM);
    return same_id("logicDevId", logicDevId, phyDevId);
}
