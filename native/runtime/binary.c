/* Loading fat binaries. One is a shared object that the compiler driver has sealed with a checksum,
 * so that no other file's code is ever run, and a damaged one is refused before the loader sees it.
 */
#include "runtime/binary.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/module.h"
#include "os/process.h"
#include "runtime/handle.h"

#define SEAL_LABEL "ascendrt fatbin "
enum { SEAL_BYTES = sizeof SEAL_LABEL - 1 + 8, MAX_FILE_BYTES = 1 << 30 };

/* Code stays loaded for good, since an abandoned kernel may be running it. Equal files share it. */
typedef struct image {
    art_text bytes;
    void *module;
    struct image *next;
} image;

static image *images;

typedef struct binary {
    void *module;
    art_function *functions;
} binary;

static const art_handle_kind binary_kind = {.name = "binary", .destroyer = "aclrtBinaryUnLoad"};
static const art_handle_kind function_kind = {.name = "kernel function"};

static uint32_t crc32(const char *bytes, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc ^= (unsigned char)bytes[i];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (0xEDB88320U & -(crc & 1));
    }
    return ~crc;
}

/* Returns why the file is not a fat binary, or NULL. */
static const char *read_fat_binary(const char *path, art_text *file)
{
    switch (art_read_file(path, MAX_FILE_BYTES, file)) {
    case ART_FILE_UNREADABLE: return strerror(errno);
    case ART_FILE_NOT_REGULAR: return "not a regular file";
    case ART_FILE_TOO_LARGE: return "larger than 1 GiB";
    case ART_FILE_READ: break;
    }
    const size_t code_bytes = file->length - SEAL_BYTES;
    if (file->length < SEAL_BYTES ||
        memcmp(file->chars + code_bytes, SEAL_LABEL, sizeof SEAL_LABEL - 1) != 0)
        return "not a whole fat binary of ascendrt's; build it from source with "
               "ascendc_fatbin_library or `ascendrt cc --fatbin`";
    char seal[SEAL_BYTES + 1];
    snprintf(seal, sizeof seal, SEAL_LABEL "%08x", crc32(file->chars, code_bytes));
    return memcmp(file->chars + code_bytes, seal, SEAL_BYTES) ? "its checksum is wrong" : NULL;
}

/* May take over the contents of `file`. Releases the lock while the module's constructors run. */
static void *module_of(art_text *file, art_text *why)
{
    for (const image *known = images; known; known = known->next)
        if (known->bytes.length == file->length &&
            memcmp(known->bytes.chars, art_text_chars(file), file->length) == 0)
            return known->module;
    art_unlock();
    void *module = art_module_load(file->chars, file->length, why);
    art_lock();
    image *added = module ? malloc(sizeof *added) : NULL;
    if (added) {
        *added = (image){*file, module, images};
        *file = (art_text){0};
        images = added;
    }
    return module;
}

static aclError load_module(const char *path, void **module)
{
    art_text file = {0}, why = {0};
    art_unlock();
    const char *problem = read_fat_binary(path, &file);
    art_lock();
    *module = problem ? NULL : module_of(&file, &why);
    const aclError status = *module ? ACL_SUCCESS
                                    : art_fail(ACL_ERROR_RT_PARAM_INVALID, "binPath=\"%s\": %s",
                                               path, problem ? problem : art_text_chars(&why));
    art_text_free(&file);
    art_text_free(&why);
    return status;
}

aclError aclrtBinaryLoadFromFile(const char *binPath, aclrtBinaryLoadOptions *options,
                                 aclrtBinHandle *binHandle)
{
    ART_ENTER(ACL_ERROR_RT_MEMORY_ALLOCATION);
    (void)options;
    ART_REQUIRE(binPath, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(binHandle, ACL_ERROR_INVALID_PARAM);
    void *module;
    ART_TRY(load_module(binPath, &module));
    binary *loaded = art_handle_new(&binary_kind, sizeof *loaded, binHandle);
    if (!loaded) return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    loaded->module = module;
    return ACL_SUCCESS;
}

static aclError get_binary(aclrtBinHandle handle, binary **loaded)
{
    *loaded = art_handle_get(&binary_kind, handle);
    return *loaded ? ACL_SUCCESS : art_handle_refuse(&binary_kind, "binHandle", handle);
}

/* Releases the lock: a thread that holds the loader's may be waiting for it. */
static const ascendrt_binary_kernel *find_kernel(void *module, const char *name)
{
    art_text symbol = {0};
    art_text_add(&symbol, "ascendrt_kernel_%s", name);
    art_unlock();
    const ascendrt_binary_kernel *kernel = art_module_find(module, art_text_chars(&symbol));
    art_lock();
    art_text_free(&symbol);
    return kernel;
}

aclError aclrtBinaryGetFunction(const aclrtBinHandle binHandle, const char *kernelName,
                                aclrtFuncHandle *funcHandle)
{
    ART_ENTER(ACL_ERROR_RT_MEMORY_ALLOCATION);
    ART_REQUIRE(binHandle, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(kernelName, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(funcHandle, ACL_ERROR_INVALID_PARAM);
    binary *loaded;
    ART_TRY(get_binary(binHandle, &loaded));
    const ascendrt_binary_kernel *kernel = find_kernel(loaded->module, kernelName);
    ART_TRY(get_binary(binHandle, &loaded));
    if (!kernel)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "kernelName=\"%s\": the binary has no such kernel", kernelName);

    art_function *function = loaded->functions;
    while (function && function->kernel != kernel) function = function->next;
    if (!function) {
        void *handle;
        function = art_handle_new(&function_kind, sizeof *function, &handle);
        if (!function) return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
        *function = (art_function){art_intern(kernelName), kernel, handle, loaded->functions};
        loaded->functions = function;
    }
    *funcHandle = function->handle;
    return ACL_SUCCESS;
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binHandle)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(binHandle, ACL_ERROR_INVALID_PARAM);
    binary *loaded;
    ART_TRY(get_binary(binHandle, &loaded));
    for (art_function *function = loaded->functions, *next; function; function = next) {
        next = function->next;
        art_handle_close(function->handle);
        free(function);
    }
    art_handle_close(binHandle);
    free(loaded);
    return ACL_SUCCESS;
}

aclError art_function_get(aclrtFuncHandle handle, const art_function **function)
{
    *function = art_handle_get(&function_kind, handle);
    return *function ? ACL_SUCCESS : art_handle_refuse(&function_kind, "funcHandle", handle);
}
