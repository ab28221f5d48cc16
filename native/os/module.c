#include "os/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/process.h"

void *art_module_load(const void *image, size_t size, art_text *why)
{
    const int file = memfd_create("ascendrt-kernels", MFD_CLOEXEC);
    if (file < 0) {
        art_text_add(why, "%s", strerror(errno));
        return NULL;
    }
    art_write_all(file, image, size);
    if (lseek(file, 0, SEEK_CUR) != (off_t)size) {
        art_text_add(why, "%s", strerror(errno));
        close(file);
        return NULL;
    }
    /* The loader knows a module by this name and debuggers read it, so the file stays open. */
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), file);
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!module) {
        art_text_add(why, "%s", dlerror());
        close(file);
    }
    return module;
}

const void *art_module_find(void *module, const char *symbol)
{
    return dlsym(module, symbol);
}
