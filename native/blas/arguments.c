#include "blas/arguments.h"

#include <string.h>

#include "runtime/heap.h"
#include "runtime/settings.h"

aclblasStatus_t art_blas_element_of(const char *name, aclDataType type, art_element *element)
{
    switch (type) {
    case ACL_FLOAT: *element = ART_FLOAT; return BLAS_OK;
    case ACL_FLOAT16: *element = ART_HALF; return BLAS_OK;
    case ACL_BF16: *element = ART_BFLOAT; return BLAS_OK;
    default:
        return art_fail(BLAS_UNSUPPORTED, "%s=%d, need ACL_FLOAT, ACL_FLOAT16 or ACL_BF16", name,
                        (int)type);
    }
}

bool art_blas_on_device(const void *pointer)
{
    const art_arena *arena = art_arena_find(pointer);
    return arena && arena->kind == ART_DEVICE_MEMORY;
}

aclblasStatus_t art_blas_read_host(const char *name, const void *from, void *to, size_t size)
{
    if (art_blas_on_device(from))
        return art_fail(BLAS_INVALID, "%s=%p is device memory, need a host pointer", name, from);
    memcpy(to, from, size);
    return BLAS_OK;
}

art_span art_blas_read_or_span(const char *name, const void *from, float *to)
{
    const bool on_device = art_blas_on_device(from);
    if (!on_device) memcpy(to, from, sizeof *to);
    return art_span_bytes(name, ART_READ, from, on_device ? sizeof *to : 0);
}

typedef struct transfer {
    size_t size;
    void *own; /* a variable of the library's */
} transfer;

static void run_fetch(const void *args, void *const *data)
{
    const transfer *fetch = args;
    memcpy(fetch->own, data[0], fetch->size);
}

aclError art_blas_fetch(const char *name, const void *from, void *to, size_t size)
{
    if (!art_blas_on_device(from)) {
        memcpy(to, from, size);
        return ACL_SUCCESS;
    }
    const transfer fetch = {size, to};
    const art_span spans[] = {art_span_bytes(name, ART_READ, from, size)};
    return art_run_now(ART_WORK(run_fetch, fetch, spans));
}

static void run_clear(const void *size, void *const *data)
{
    memset(data[0], 0, *(const size_t *)size);
}

aclError art_blas_clear(const char *name, void *to, size_t size)
{
    const art_span spans[] = {art_span_bytes(name, ART_WRITE | ART_HOST_OK, to, size)};
    return art_run_now(ART_WORK(run_clear, size, spans));
}

bool art_blas_user_chose_a2(void)
{
    return art_settings.soc_chosen && art_settings.soc->arch == ART_ARCH_A2;
}
