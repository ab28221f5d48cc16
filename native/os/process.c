#include "os/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/array.h"

static art_read_result read_rest(int file, size_t limit, art_text *contents)
{
    enum { CHUNK = 4096 };
    for (;;) {
        if (!art_reserve((void *)&contents->chars, &contents->capacity,
                         contents->length + CHUNK + 1, 1))
            return ART_FILE_UNREADABLE;
        const ssize_t got = read(file, contents->chars + contents->length, CHUNK);
        if (got == 0) return ART_FILE_READ;
        if (got < 0 && errno != EINTR) return ART_FILE_UNREADABLE;
        if (got > 0) contents->length += (size_t)got;
        if (contents->length > limit) return ART_FILE_TOO_LARGE;
    }
}

art_read_result art_read_file(const char *path, size_t limit, art_text *contents)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a FIFO must not block */
    if (file < 0) return ART_FILE_UNREADABLE;
    struct stat status;
    const bool regular = fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    const art_read_result result =
        regular ? read_rest(file, limit, contents) : ART_FILE_NOT_REGULAR;
    const int cause = errno;
    close(file);
    errno = cause;
    if (contents->length >= 3 && memcmp(contents->chars, "\xEF\xBB\xBF", 3) == 0) {
        contents->length -= 3;
        memmove(contents->chars, contents->chars + 3, contents->length + 1);
    }
    return result;
}

uint64_t art_read_number(const char *path, const char *label)
{
    art_text contents = {0};
    art_read_file(path, 1 << 16, &contents);
    const char *found = strstr(art_text_chars(&contents), label);
    const long long number = found ? strtoll(found + strlen(label), NULL, 10) : 0;
    art_text_free(&contents);
    return number > 0 ? (uint64_t)number : 0;
}

void art_write_all(int descriptor, const char *chars, size_t length)
{
    while (length) {
        const ssize_t written = write(descriptor, chars, length);
        if (written < 0 && errno == EINTR) continue;
        if (written <= 0) return;
        chars += written;
        length -= (size_t)written;
    }
}

static const char *library_path(void)
{
    static const char anchor = 0;
    Dl_info info;
    return dladdr(&anchor, &info) && info.dli_fname ? info.dli_fname : "";
}

void art_add_install_root(art_text *path)
{
    const char *library = library_path();
    const char *slash = strrchr(library, '/');
    art_text_add(path, "%.*s..", slash ? (int)(slash + 1 - library) : 0, library);
}

bool art_exports(const char *name)
{
    void *library = dlopen(library_path(), RTLD_LAZY | RTLD_NOLOAD);
    if (!library) return false;
    const void *symbol = dlsym(library, name); /* which also searches libc */
    Dl_info info;
    const bool found =
        symbol && dladdr(symbol, &info) && strcmp(info.dli_fname, library_path()) == 0;
    dlclose(library);
    return found;
}
