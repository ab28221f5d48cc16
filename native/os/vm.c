#include "os/vm.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "os/process.h"
#include "os/size.h"

size_t art_page_size(void)
{
    return (size_t)getpagesize();
}

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif

static void *map(void *at, size_t size, int flags, int file)
{
    void *address = mmap(at, size, PROT_READ | PROT_WRITE, flags | MAP_NORESERVE, file, 0);
    return address == MAP_FAILED ? NULL : address;
}

void *art_vm_map(size_t size)
{
    return map(NULL, size, MAP_PRIVATE | MAP_ANONYMOUS, -1);
}

static char *map_aligned(size_t size)
{
    char *mapped = art_vm_map(art_size_add(size, ART_HUGE_PAGE));
    if (!mapped) return NULL;
    const size_t before = art_round_up((uintptr_t)mapped, ART_HUGE_PAGE) - (uintptr_t)mapped;
    if (before) munmap(mapped, before);
    munmap(mapped + before + size, ART_HUGE_PAGE - before);
    return mapped + before;
}

void *art_vm_map_huge(size_t size)
{
    char *mapped = map_aligned(size);
    if (mapped) madvise(mapped, size, MADV_HUGEPAGE);
    return mapped;
}

static char *map_file(size_t size, int file)
{
    char *place = map_aligned(size);
    if (!place || map(place, size, MAP_SHARED | MAP_FIXED, file)) return place;
    munmap(place, size);
    return NULL;
}

bool art_vm_map_twice(size_t size, char **first, char **second)
{
    /* Growing a file beyond the limit would raise a signal. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur) return false;
    const int file = memfd_create("ascendrt", MFD_CLOEXEC);
    if (file < 0) return false;
    *first = ftruncate(file, (off_t)size) == 0 ? map_file(size, file) : NULL;
    *second = *first ? map_file(size, file) : NULL;
    close(file);
    if (*first && !*second) munmap(*first, size);
    return *second != NULL;
}

/* Most systems give shared memory huge pages only when told to collapse small ones. */
void art_vm_back_with_huge_pages(char *first, char *second, size_t size)
{
    for (size_t at = 0; at + ART_HUGE_PAGE <= size; at += ART_HUGE_PAGE) {
        first[at] = 0;
        if (madvise(first + at, ART_HUGE_PAGE, MADV_COLLAPSE) != 0) return;
        madvise(second + at, ART_HUGE_PAGE, MADV_COLLAPSE);
    }
}

void art_vm_unmap(void *address, size_t size)
{
    munmap(address, size);
}

void art_vm_discard(void *address, size_t size, bool mapped_twice)
{
    madvise(address, size, mapped_twice ? MADV_REMOVE : MADV_DONTNEED);
}

static bool under_valgrind;

__attribute__((constructor)) static void look_for_valgrind(void)
{
    const char *preloaded = getenv("LD_PRELOAD");
    under_valgrind = preloaded && strstr(preloaded, "/vgpreload_core");
}

bool art_vm_protect(void *address, size_t size, bool accessible)
{
    if (under_valgrind) return accessible;
    return mprotect(address, size, accessible ? PROT_READ | PROT_WRITE : PROT_NONE) == 0;
}

static bool page_seems_mapped(uintptr_t page)
{
    unsigned char resident;
    const int saved = errno;
    const bool mapped = mincore((void *)page, 1, &resident) == 0 || errno != ENOMEM;
    errno = saved;
    return mapped;
}

bool art_vm_seems_mapped(const void *address, size_t size)
{
    const uintptr_t end = art_size_add((uintptr_t)address, size);
    const uintptr_t first = (uintptr_t)address & ~(art_page_size() - 1);
    const uintptr_t last = (end - 1) & ~(art_page_size() - 1);
    return end != SIZE_MAX && page_seems_mapped(first) &&
           (last == first || page_seems_mapped(last));
}

/* Where a store would fault, a system call only fails. */
void art_vm_try_store(void *address, const void *bytes, size_t size)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) return;
    const bool stored = write(ends[1], bytes, size) > 0 && read(ends[0], address, size) > 0;
    (void)stored;
    close(ends[0]);
    close(ends[1]);
}

size_t art_vm_available(void)
{
    size_t available = art_size_mul(art_read_number("/proc/meminfo", "MemAvailable:"), 1024);
    if (!available) available = art_size_mul((size_t)sysconf(_SC_PHYS_PAGES), art_page_size());
    static const char *const limits[] = {"/sys/fs/cgroup/memory.max",
                                         "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    for (size_t i = 0; i < ART_COUNT(limits); i++) {
        const size_t limit = art_read_number(limits[i], "");
        if (limit) available = art_min(available, limit);
    }
    return available;
}
