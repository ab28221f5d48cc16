/* Opening and closing devices. */
#include "runtime/device.h"

#include <string.h>

#include "runtime/memory.h"
#include "runtime/settings.h"
#include "runtime/state.h"

static art_device devices[ART_MAX_DEVICES];
static int devices_used; /* so that a reset touches no more pages than the program did */

art_device *art_device_at(int id)
{
    if (id >= devices_used) devices_used = id + 1;
    return &devices[id];
}

bool art_any_device_open(void)
{
    for (int id = 0; id < devices_used; id++)
        if (devices[id].contexts.first) return true;
    return false;
}

void art_devices_reset(bool discard)
{
    for (int id = 0; discard && id < devices_used; id++)
        while (devices[id].contexts.first)
            art_context_discard(ART_OWNER(devices[id].contexts.first, art_context, link));
    memset(devices, 0, (size_t)devices_used * sizeof *devices);
    devices_used = 0;
}

static aclError fail_no_visible_device(aclError status)
{
    return art_fail(status,
                    "no device is visible: ASCEND_RT_VISIBLE_DEVICES must list ids below %u in "
                    "ascending order, separated by commas",
                    art_settings.all_devices);
}

aclError art_check_device(const char *argument, int64_t id)
{
    ART_TRY(art_check_not_forked());
    if (id >= 0 && id < art_settings.visible_devices) return ACL_SUCCESS;
    if (!art_settings.visible_devices) return fail_no_visible_device(ACL_ERROR_RT_INVALID_DEVICEID);
    return art_fail(
        ACL_ERROR_RT_INVALID_DEVICEID,
        "%s=%lld, need 0 to %u (ASCENDRT_DEVICES and ASCEND_RT_VISIBLE_DEVICES set the count)",
        argument, (long long)id, art_settings.visible_devices - 1);
}

aclError art_open_device(int id)
{
    ART_TRY(art_check_device("deviceId", id));
    art_device *device = art_device_at(id);
    const art_context *context = art_context_get(device->default_context);
    if (context)
        art_context_make_current(context);
    else
        ART_TRY(art_context_open(id, true));
    device->references++;
    return ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t deviceId)
{
    ART_ENTER(ACL_ERROR_RT_DEV_SETUP_ERROR);
    return art_open_device(deviceId);
}

static aclError reset(int32_t id, bool force)
{
    ART_TRY(art_check_device("deviceId", id));
    art_device *device = art_device_at(id);
    if (!device->references)
        return art_fail(ACL_ERROR_RT_CONTEXT_RELEASE_ERROR,
                        "device %d %s; each reset needs its own aclrtSetDevice", id,
                        device->default_context ? "was already reset" : "was never set");
    device->references = force ? 0 : device->references - 1;
    if (!device->references) art_context_close(device->default_context);
    return ACL_SUCCESS;
}

aclError aclrtResetDevice(int32_t deviceId)
{
    ART_ENTER(ACL_ERROR_RT_CONTEXT_RELEASE_ERROR);
    return reset(deviceId, false);
}

aclError aclrtResetDeviceForce(int32_t deviceId)
{
    ART_ENTER(ACL_ERROR_RT_CONTEXT_RELEASE_ERROR);
    const aclError last_error = art_self.memory.last_error;
    return art_unrecorded(last_error, reset(deviceId, true));
}

aclError aclrtGetDeviceCount(uint32_t *count)
{
    ART_ENTER(ACL_ERROR_RT_NO_DEVICE);
    ART_REQUIRE(count, ACL_ERROR_INVALID_PARAM);
    if (!art_settings.visible_devices) return fail_no_visible_device(ACL_ERROR_RT_NO_DEVICE);
    *count = art_settings.visible_devices;
    return ACL_SUCCESS;
}

aclError aclrtGetPrimaryCtxState(int32_t deviceId, uint32_t *flags, int32_t *active)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(active, ACL_ERROR_INVALID_PARAM);
    if (flags)
        return art_fail(ACL_ERROR_INVALID_PARAM, "flags=%p is reserved, need NULL", (void *)flags);
    ART_TRY(art_check_device("deviceId", deviceId));
    *active = art_context_get(art_device_at(deviceId)->default_context) != NULL;
    return ACL_SUCCESS;
}

static aclError check_limit_type(aclrtDevResLimitType type)
{
    if ((unsigned)type <= ACL_RT_DEV_RES_VECTOR_CORE) return ACL_SUCCESS;
    return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                    "type=%d, need ACL_RT_DEV_RES_CUBE_CORE or ACL_RT_DEV_RES_VECTOR_CORE",
                    (int)type);
}

static aclError check_open(int32_t id)
{
    ART_TRY(art_check_device("deviceId", id));
    if (art_device_at(id)->contexts.first) return ACL_SUCCESS;
    return art_fail(ACL_ERROR_RT_DEV_SETUP_ERROR,
                    "device %d is not open; call aclrtSetDevice first", id);
}

static uint32_t cores(aclrtDevResLimitType type)
{
    return type == ACL_RT_DEV_RES_CUBE_CORE ? art_settings.soc->cube_cores
                                            : art_settings.soc->vector_cores;
}

static uint32_t limit(int id, aclrtDevResLimitType type)
{
    return devices[id].limits[type].set ? devices[id].limits[type].cores : cores(type);
}

aclError aclrtGetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t *value)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(value, ACL_ERROR_INVALID_PARAM);
    ART_TRY(check_limit_type(type));
    ART_TRY(check_open(deviceId));
    *value = limit(deviceId, type);
    return ACL_SUCCESS;
}

aclError aclrtSetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t value)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_TRY(check_limit_type(type));
    ART_TRY(check_open(deviceId));
    if (value > cores(type))
        return art_fail(ACL_ERROR_RT_PARAM_INVALID, "value=%u, but the chip has %u such cores",
                        value, cores(type));
    devices[deviceId].limits[type].set = true;
    devices[deviceId].limits[type].cores = value;
    return ACL_SUCCESS;
}

aclError aclrtResetDeviceResLimit(int32_t deviceId)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_TRY(check_open(deviceId));
    memset(devices[deviceId].limits, 0, sizeof devices[deviceId].limits);
    return ACL_SUCCESS;
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t *value)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(value, ACL_ERROR_INVALID_PARAM);
    ART_TRY(check_limit_type(type));
    art_context *context;
    ART_TRY(art_context_current(&context));
    *value = limit(context->device, type);
    return ACL_SUCCESS;
}

aclError aclrtDeviceCanAccessPeer(int32_t *canAccessPeer, int32_t deviceId, int32_t peerDeviceId)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    if (deviceId == peerDeviceId)
        return art_fail(ACL_ERROR_INVALID_PARAM,
                        "deviceId and peerDeviceId are both %d, need two devices", deviceId);
    ART_TRY(art_check_device("peerDeviceId", peerDeviceId));
    ART_REQUIRE(canAccessPeer, ACL_ERROR_RT_PARAM_INVALID);
    ART_TRY(art_check_device("deviceId", deviceId));
    *canAccessPeer = 1;
    return ACL_SUCCESS;
}

/* Devices here share one memory, so only the checks remain. */
static aclError check_peer(int32_t peer)
{
    art_context *context;
    ART_TRY(art_context_current(&context));
    if (peer == context->device)
        return art_fail(ACL_ERROR_INVALID_PARAM,
                        "peerDeviceId=%d is the current device, need another", peer);
    return art_check_device("peerDeviceId", peer);
}

aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t flags)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    if (flags) return art_fail(ACL_ERROR_FEATURE_UNSUPPORTED, "flags=%u, need 0", flags);
    return check_peer(peerDeviceId);
}

aclError aclrtDeviceDisablePeerAccess(int32_t peerDeviceId)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    return check_peer(peerDeviceId);
}
