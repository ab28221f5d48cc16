/* Collecting the arguments of a fat binary's kernel, and launching it with them. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "os/size.h"
#include "runtime/binary.h"
#include "runtime/gate.h"
#include "runtime/handle.h"
#include "runtime/launch.h"

enum { SLOT = 8, DATA_ALIGNMENT = 64, VALUE_CAPACITY = 32 << 10, DATA_CAPACITY = 64 << 10 };

/* There is one for each slot. Its address is the handle of the parameter that starts there. */
typedef struct parameter {
    uint32_t data_offset, data_size; /* of a placeholder's buffer */
    bool is_placeholder;
} parameter;

typedef struct kernel_args {
    size_t value_bytes, data_bytes;
    bool is_final;
    parameter parameters[VALUE_CAPACITY / SLOT];
    _Alignas(max_align_t) char bytes[VALUE_CAPACITY + DATA_CAPACITY]; /* values, then buffers */
} kernel_args;

static const art_handle_kind args_kind = {.name = "argument buffer"};

static pthread_key_t thread_buffer; /* holds its handle */
static bool has_thread_buffer;

static void free_thread_buffer(void *handle)
{
    art_lock();
    kernel_args *args = art_handle_get(&args_kind, handle);
    if (args) art_handle_close(handle);
    art_unlock();
    free(args);
}

aclError aclrtKernelArgsInit(aclrtFuncHandle funcHandle, aclrtArgsHandle *argsHandle)
{
    ART_ENTER(ACL_ERROR_RT_MEMORY_ALLOCATION);
    ART_REQUIRE(funcHandle, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(argsHandle, ACL_ERROR_INVALID_PARAM);
    const art_function *function;
    ART_TRY(art_function_get(funcHandle, &function));
    if (!has_thread_buffer && pthread_key_create(&thread_buffer, free_thread_buffer) != 0)
        return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    has_thread_buffer = true;

    void *handle = pthread_getspecific(thread_buffer);
    kernel_args *args = art_handle_get(&args_kind, handle);
    if (!args) {
        args = art_handle_new(&args_kind, sizeof *args, &handle);
        if (!args) return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
        pthread_setspecific(thread_buffer, handle);
    }
    memset(args->parameters, 0, args->value_bytes / SLOT * sizeof(parameter));
    memset(args->bytes, 0, args->value_bytes);
    memset(args->bytes + VALUE_CAPACITY, 0, args->data_bytes);
    args->value_bytes = args->data_bytes = 0;
    args->is_final = false;
    *argsHandle = handle;
    return ACL_SUCCESS;
}

static aclError get_args(aclrtArgsHandle handle, kernel_args **args)
{
    *args = art_handle_get(&args_kind, handle);
    return *args ? ACL_SUCCESS : art_handle_refuse(&args_kind, "argsHandle", handle);
}

static aclError get_open_args(aclrtArgsHandle handle, kernel_args **args)
{
    ART_TRY(get_args(handle, args));
    if (!(*args)->is_final) return ACL_SUCCESS;
    return art_fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                    "argsHandle has been finalized; start again with aclrtKernelArgsInit");
}

/* A NULL value appends a placeholder. */
static aclError append(aclrtArgsHandle handle, const void *value, size_t size,
                       aclrtParamHandle *appended)
{
    kernel_args *args;
    ART_TRY(get_open_args(handle, &args));
    if (size > VALUE_CAPACITY - args->value_bytes)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "paramSize=%zu on top of %zu bytes, need at most %d in all", size,
                        args->value_bytes, VALUE_CAPACITY);
    parameter *added = &args->parameters[args->value_bytes / SLOT];
    added->is_placeholder = !value;
    if (value) memcpy(args->bytes + args->value_bytes, value, size);
    args->value_bytes += art_round_up(size, SLOT);
    *appended = added;
    return ACL_SUCCESS;
}

aclError aclrtKernelArgsAppend(aclrtArgsHandle argsHandle, void *param, size_t paramSize,
                               aclrtParamHandle *paramHandle)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(argsHandle, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(param, ACL_ERROR_INVALID_PARAM);
    if (!paramSize) return art_fail(ACL_ERROR_INVALID_PARAM, "paramSize is 0");
    ART_REQUIRE(paramHandle, ACL_ERROR_INVALID_PARAM);
    return append(argsHandle, param, paramSize, paramHandle);
}

aclError aclrtKernelArgsAppendPlaceHolder(aclrtArgsHandle argsHandle, aclrtParamHandle *paramHandle)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(argsHandle, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(paramHandle, ACL_ERROR_INVALID_PARAM);
    return append(argsHandle, NULL, sizeof(void *), paramHandle);
}

static parameter *find_placeholder(kernel_args *args, aclrtParamHandle handle)
{
    const size_t offset = (uintptr_t)handle - (uintptr_t)args->parameters;
    if (offset >= sizeof args->parameters || offset % sizeof(parameter)) return NULL;
    parameter *found = &args->parameters[offset / sizeof(parameter)];
    return found->is_placeholder ? found : NULL;
}

aclError aclrtKernelArgsGetPlaceHolderBuffer(aclrtArgsHandle argsHandle,
                                             aclrtParamHandle paramHandle, size_t dataSize,
                                             void **bufferAddr)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(argsHandle, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(paramHandle, ACL_ERROR_INVALID_PARAM);
    if (!dataSize) return art_fail(ACL_ERROR_INVALID_PARAM, "dataSize is 0");
    ART_REQUIRE(bufferAddr, ACL_ERROR_INVALID_PARAM);
    kernel_args *args;
    ART_TRY(get_open_args(argsHandle, &args));
    parameter *placeholder = find_placeholder(args, paramHandle);
    if (!placeholder)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "paramHandle=%p is not a placeholder of this argsHandle", paramHandle);
    if (dataSize > placeholder->data_size) {
        if (dataSize > DATA_CAPACITY - args->data_bytes)
            return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                            "dataSize=%zu on top of %zu bytes, need at most %d in all", dataSize,
                            args->data_bytes, DATA_CAPACITY);
        placeholder->data_offset = (uint32_t)args->data_bytes;
        placeholder->data_size = (uint32_t)dataSize;
        args->data_bytes += art_round_up(dataSize, DATA_ALIGNMENT);
    }
    *bufferAddr = args->bytes + VALUE_CAPACITY + placeholder->data_offset;
    return ACL_SUCCESS;
}

aclError aclrtKernelArgsFinalize(aclrtArgsHandle argsHandle)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(argsHandle, ACL_ERROR_INVALID_PARAM);
    kernel_args *args;
    ART_TRY(get_args(argsHandle, &args));
    ART_TRY(art_check_context());
    args->is_final = true;
    return ACL_SUCCESS;
}

/* A launch's copy holds the values, and from this offset the placeholders' buffers. */
typedef struct layout {
    const kernel_args *args;
    size_t data_start;
} layout;

static void fill_placeholders(void *copy, const void *context)
{
    const layout *copied = context;
    const kernel_args *args = copied->args;
    char *data = (char *)copy + copied->data_start;
    memcpy(data, args->bytes + VALUE_CAPACITY, args->data_bytes);
    for (size_t slot = 0; slot < args->value_bytes / SLOT; slot++)
        if (args->parameters[slot].data_size)
            ((char **)copy)[slot] = data + args->parameters[slot].data_offset;
}

aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle funcHandle, uint32_t numBlocks,
                                     aclrtStream stream, aclrtLaunchKernelCfg *cfg,
                                     aclrtArgsHandle argsHandle, void *reserve)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    (void)cfg;
    ART_REQUIRE(funcHandle, ACL_ERROR_INVALID_PARAM);
    if (!numBlocks) return art_fail(ACL_ERROR_INVALID_PARAM, "numBlocks is 0");
    ART_REQUIRE(argsHandle, ACL_ERROR_INVALID_PARAM);
    if (reserve) return art_fail(ACL_ERROR_INVALID_PARAM, "reserve=%p, need NULL", reserve);
    const art_function *function;
    kernel_args *args;
    ART_TRY(art_function_get(funcHandle, &function));
    ART_TRY(get_args(argsHandle, &args));
    ART_TRY(art_check_stream_usable(stream));
    const size_t taken = function->kernel->args_size;
    if (taken > VALUE_CAPACITY)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "the parameters of %s take %zu bytes, need at most %d", function->name,
                        taken, VALUE_CAPACITY);
    /* Hardware does not count the arguments, and the kernel may never use its last ones. */
    if (args->value_bytes < taken)
        art_hardware_differs("argsHandle holds %zu bytes, but the parameters of %s take %zu: the "
                             "rest is zero here, and arbitrary on hardware",
                             args->value_bytes, function->name, taken);
    const layout copied = {args, art_round_up(art_max(args->value_bytes, taken), DATA_ALIGNMENT)};
    return art_launch_kernel(stream,
                             &(art_launch){.name = function->name,
                                           .kernel = function->kernel->run,
                                           .blocks = numBlocks,
                                           .args = args->bytes,
                                           .args_size = copied.data_start + args->data_bytes,
                                           .function = funcHandle,
                                           .relocate = fill_placeholders,
                                           .relocate_context = &copied});
}
