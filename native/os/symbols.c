#include "os/symbols.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/array.h"
#include "os/size.h"
#include "os/text.h"

/* Fills `output` with what the command prints. No shell is involved. */
static void capture(char *const *command, char *output, size_t capacity)
{
    int ends[2];
    output[0] = '\0';
    if (pipe2(ends, O_CLOEXEC) != 0) return;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    char *const environment[] = {NULL}; /* no preloads, and no fetching of debug information */
    pid_t child;
    const bool started =
        posix_spawnp(&child, command[0], &actions, NULL, command, environment) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    size_t length = 0;
    while (started && length + 1 < capacity) {
        const ssize_t got = read(ends[0], output + length, capacity - 1 - length);
        if (got == 0 || (got < 0 && errno != EINTR)) break;
        length += got > 0 ? (size_t)got : 0;
    }
    output[length] = '\0';
    close(ends[0]);
    while (started && waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
}

static bool is_system_header(const char *path)
{
    return strstr(path, "/usr/include/") || strstr(path, "/include/c++/") ||
           strstr(path, "/cann_ops_");
}

/* The innermost inlined frame that is not in a system header or one of ours. */
static void pick_frame(char *frames, art_place *place)
{
    char *rest;
    for (char *frame = strtok_r(frames, "\n", &rest); frame; frame = strtok_r(NULL, "\n", &rest)) {
        char *colon = strrchr(frame, ':');
        const unsigned long line = colon ? strtoul(colon + 1, NULL, 10) : 0;
        if (!line || *frame == '?') continue;
        *colon = '\0';
        place->in_system_header = is_system_header(frame);
        if (place->in_system_header) continue;
        place->file = art_intern(frame);
        place->line = (uint32_t)line;
        return;
    }
}

static art_place ask_addr2line(const void *address)
{
    /* Static, since a signal handler may have little stack. */
    static char output[8192];
    art_place place = {address, "", 0, false};
    Dl_info info;
    struct link_map *module;
    if (!address || !dladdr1(address, &info, (void **)&module, RTLD_DL_LINKMAP)) return place;
    char own[64];
    char offset[32];
    snprintf(own, sizeof own, "/proc/%d/exe", (int)getpid());
    snprintf(offset, sizeof offset, "%#zx", (size_t)((uintptr_t)address - 1 - module->l_addr));
    char *binary = *module->l_name ? module->l_name : own;
    capture((char *[]){"addr2line", "-i", "-e", binary, offset, NULL}, output, sizeof output);
    pick_frame(output, &place);
    if (place.line) return place;

    capture((char *[]){"addr2line", "-fC", "-e", binary, offset, NULL}, output, sizeof output);
    output[strcspn(output, "\n")] = '\0';
    const char *symbol = *output && *output != '?' ? output : info.dli_sname;
    const char *name = strrchr(info.dli_fname, '/');
    art_text text = {0};
    art_text_add(&text, "%s%s(%s+%s)", symbol ? symbol : "", symbol ? " " : "",
                 name ? name + 1 : info.dli_fname, offset);
    place.file = art_intern(art_text_chars(&text));
    art_text_free(&text);
    return place;
}

/* Asking starts a process, so the answers are kept. */
art_place art_locate(const void *address)
{
    static art_place *known;
    static size_t count, capacity;
    for (size_t i = 0; i < count; i++)
        if (known[i].address == address) return known[i];
    const art_place found = ask_addr2line(address);
    if (art_reserve((void *)&known, &capacity, count + 1, sizeof *known)) known[count++] = found;
    return found;
}

static bool in_system_library(const void *address)
{
    static const char *const names[] = {"/libc.so", "/libc-",   "/libstdc++", "/libc++",
                                        "/libasan", "/libtsan", "/vgpreload", "/libascendrt"};
    Dl_info info;
    if (!dladdr(address, &info)) return false;
    for (size_t i = 0; i < ART_COUNT(names); i++)
        if (strstr(info.dli_fname, names[i])) return true;
    return false;
}

static bool is_programs(const void *address)
{
    return !in_system_library(address) && !art_locate(address).in_system_header;
}

const void *art_program_frame(const void *instruction)
{
    const char *next = (const char *)instruction + 1;
    void *frames[48];
    const int count = is_programs(next) ? 0 : backtrace(frames, ART_COUNT(frames));
    int i = 0;
    while (i < count && frames[i] != instruction) i++;
    while (++i < count)
        if (is_programs(frames[i])) return frames[i];
    return next;
}
