/* The linker's --wrap sends the library's own requests here, and nobody else's. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/mman.h>

#include "starvation.h"

static atomic_uint requests, first_refused, refusals;
static atomic_bool persistent;

void refuse_request(unsigned nth, bool and_later)
{
    first_refused = 0;
    requests = 0;
    persistent = and_later;
    first_refused = nth;
}

unsigned requests_refused(void)
{
    return refusals;
}

static bool refuses(void)
{
    const unsigned request = ++requests, first = first_refused;
    if (!first || request < first || (request > first && !persistent)) return false;
    refusals++;
    errno = ENOMEM;
    return true;
}

#define WRAP(type, name, refusal, parameters, arguments)        \
    type __real_##name parameters;                              \
    type __wrap_##name parameters                               \
    {                                                           \
        return refuses() ? (refusal) : __real_##name arguments; \
    }

// clang-format off
WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *old, size_t size), (old, size))
WRAP(void *, aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
WRAP(char *, strdup, NULL, (const char *text), (text))
WRAP(int, memfd_create, -1, (const char *name, unsigned flags), (name, flags))
WRAP(void *, mmap, MAP_FAILED, (void *at, size_t size, int access, int flags, int file, off_t offset),
     (at, size, access, flags, file, offset))
WRAP(int, pthread_create, EAGAIN,
     (pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument),
     (thread, attributes, body, argument))
// clang-format on
