#include "runtime/failure.h"

#include <stdio.h>
#include <stdlib.h>

#include "os/array.h"
#include "runtime/device.h"
#include "runtime/kernel.h"
#include "runtime/state.h"

enum { KEPT_WITHOUT_CALLBACK = 1024 };

struct rtExceptionInfo {
    art_link link;
    uint32_t task, stream, thread, device, status;
    bool from_kernel;
    aclrtFuncHandle function;
    size_t args_size;
    _Alignas(16) char args[];
};

static aclrtExceptionInfoCallback slot, *registered;
static size_t registered_count, registered_capacity;
static art_list being_reported;

static void keep_exception(art_failures *failures, const art_task *task)
{
    if (!slot && !registered_count && failures->exceptions.length >= KEPT_WITHOUT_CALLBACK) return;
    const art_kernel *kernel = task->type->role == ART_ROLE_KERNEL ? task->args : NULL;
    aclrtExceptionInfo *info = malloc(sizeof *info + (kernel ? kernel->args_size : 0));
    if (!info) return;
    *info = (aclrtExceptionInfo){.task = (uint32_t)task->number,
                                 .stream = task->stream->id,
                                 .thread = task->thread,
                                 .device = (uint32_t)task->stream->context->device,
                                 .status = (uint32_t)task->failure,
                                 .from_kernel = kernel != NULL};
    if (kernel) {
        info->function = kernel->function;
        info->args_size = kernel->args_size;
        if (kernel->args_size) memcpy(info->args, kernel->args, kernel->args_size);
    }
    art_append(&failures->exceptions, &info->link);
}

void art_failures_add(art_failures *failures, const art_task *task)
{
    keep_exception(failures, task);
    if (failures->status) return;
    art_text text = {0};
    art_text_add(&text, "%s%s failed on stream %u: %s",
                 task->type->role == ART_ROLE_KERNEL ? "kernel " : "", task->name, task->stream->id,
                 task->cause ? task->cause : "");
    failures->status = task->failure;
    failures->text = text.chars;
}

void art_failures_clear(art_failures *failures)
{
    for (art_link *link; (link = art_pop(&failures->exceptions));)
        free(ART_OWNER(link, aclrtExceptionInfo, link));
    free(failures->text);
    *failures = (art_failures){0};
}

static void call_back(aclrtExceptionInfoCallback callback, aclrtExceptionInfo *info)
{
    art_unlock();
    callback(info);
    art_lock();
}

void art_failures_announce(art_failures *failures)
{
    art_list exceptions = {0};
    while (failures->exceptions.first) art_append(&exceptions, failures->exceptions.first);
    while (exceptions.first) {
        aclrtExceptionInfo *info = ART_OWNER(art_pop(&exceptions), aclrtExceptionInfo, link);
        art_append(&being_reported, &info->link);
        if (slot) call_back(slot, info);
        for (size_t i = 0; i < registered_count; i++) call_back(registered[i], info);
        art_unlink(&info->link);
        free(info);
    }
}

aclError art_failures_collect(art_failures *failures, bool sticky)
{
    if (!failures->status) return ACL_SUCCESS;
    char text[900];
    const aclError status = failures->status;
    snprintf(text, sizeof text, "%s", failures->text ? failures->text : "");
    if (!sticky) {
        free(failures->text);
        failures->text = NULL;
        failures->status = ACL_SUCCESS;
    }
    art_failures_announce(failures);
    return art_fail(status, "%s%s", text,
                    sticky ? ". The context stops on failure: destroy it, or reset the device"
                           : "");
}

void art_exception_callbacks_reset(void)
{
    slot = NULL;
    registered_count = 0;
}

aclError aclrtSetExceptionInfoCallback(aclrtExceptionInfoCallback callback)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    slot = callback;
    return ACL_SUCCESS;
}

static size_t position(aclrtExceptionInfoCallback callback)
{
    size_t index = 0;
    while (index < registered_count && registered[index] != callback) index++;
    return index;
}

aclError aclrtExceptionInfoCallbackRegister(aclrtExceptionInfoCallback callback)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(callback, ACL_ERROR_RT_PARAM_INVALID);
    if (position(callback) < registered_count) return ACL_SUCCESS;
    if (!art_reserve((void *)&registered, &registered_capacity, registered_count + 1,
                     sizeof *registered))
        return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    registered[registered_count++] = callback;
    return ACL_SUCCESS;
}

aclError aclrtExceptionInfoCallbackUnregister(aclrtExceptionInfoCallback callback)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(callback, ACL_ERROR_RT_PARAM_INVALID);
    const size_t index = position(callback);
    if (index < registered_count)
        memmove((void *)&registered[index], (void *)&registered[index + 1],
                (--registered_count - index) * sizeof *registered);
    return ACL_SUCCESS;
}

static bool is_live(const aclrtExceptionInfo *info)
{
    ART_EACH(link, &being_reported)
    {
        if (ART_OWNER(link, aclrtExceptionInfo, link) == info) return true;
    }
    art_fail(ACL_ERROR_INVALID_PARAM, "info=%p is not the argument of a running exception callback",
             (const void *)info);
    return false;
}

uint32_t aclrtGetTaskIdFromExceptionInfo(const aclrtExceptionInfo *info)
{
    ART_ENTER_INFALLIBLE();
    return is_live(info) ? info->task : UINT32_MAX;
}

uint32_t aclrtGetStreamIdFromExceptionInfo(const aclrtExceptionInfo *info)
{
    ART_ENTER_INFALLIBLE();
    return is_live(info) ? info->stream : UINT32_MAX;
}

uint32_t aclrtGetThreadIdFromExceptionInfo(const aclrtExceptionInfo *info)
{
    ART_ENTER_INFALLIBLE();
    return is_live(info) ? info->thread : UINT32_MAX;
}

uint32_t aclrtGetDeviceIdFromExceptionInfo(const aclrtExceptionInfo *info)
{
    ART_ENTER_INFALLIBLE();
    return is_live(info) ? info->device : UINT32_MAX;
}

uint32_t aclrtGetErrorCodeFromExceptionInfo(const aclrtExceptionInfo *info)
{
    ART_ENTER_INFALLIBLE();
    return is_live(info) ? info->status : UINT32_MAX;
}

aclError aclrtGetArgsFromExceptionInfo(const aclrtExceptionInfo *info, void **devArgsPtr,
                                       uint32_t *devArgsLen)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    if (!is_live(info)) return -1;
    ART_REQUIRE(devArgsPtr, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(devArgsLen, ACL_ERROR_INVALID_PARAM);
    if (!info->from_kernel) return art_fail(-1, "the failed task was not a kernel");
    *devArgsPtr = (void *)info->args;
    *devArgsLen = (uint32_t)info->args_size;
    return ACL_SUCCESS;
}

aclError aclrtGetFuncHandleFromExceptionInfo(const aclrtExceptionInfo *info, aclrtFuncHandle *func)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    if (!is_live(info)) return -1;
    ART_REQUIRE(func, ACL_ERROR_INVALID_PARAM);
    if (!info->function)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "the failed task was not a kernel of a loaded binary");
    *func = info->function;
    return ACL_SUCCESS;
}
