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

#include "os/size.h"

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

/* The innermost inlined frame that is not in a system header or one of ours. */
static uint32_t pick_frame(char *frames, art_text *file)
{
    char *rest;
    for (char *frame = strtok_r(frames, "\n", &rest); frame; frame = strtok_r(NULL, "\n", &rest)) {
        char *colon = strrchr(frame, ':');
        const unsigned long line = colon ? strtoul(colon + 1, NULL, 10) : 0;
        if (!line || *frame == '?' || strncmp(frame, "/usr/include/", 13) == 0 ||
            strstr(frame, "/cann_ops_"))
            continue;
        art_text_add(file, "%.*s", (int)(colon - frame), frame);
        return (uint32_t)line;
    }
    return 0;
}

uint32_t art_locate(const void *address, art_text *file)
{
    Dl_info info;
    struct link_map *module;
    if (!address || !dladdr1(address, &info, (void **)&module, RTLD_DL_LINKMAP)) return 0;
    char own[64];
    char offset[32];
    char frames[8192];
    snprintf(own, sizeof own, "/proc/%d/exe", (int)getpid());
    snprintf(offset, sizeof offset, "%#zx", (size_t)((uintptr_t)address - 1 - module->l_addr));
    capture(
        (char *[]){"addr2line", "-i", "-e", *module->l_name ? module->l_name : own, offset, NULL},
        frames, sizeof frames);
    const uint32_t line = pick_frame(frames, file);
    if (line) return line;

    capture(
        (char *[]){"addr2line", "-fC", "-e", *module->l_name ? module->l_name : own, offset, NULL},
        frames, sizeof frames);
    frames[strcspn(frames, "\n")] = '\0';
    const char *symbol = *frames && *frames != '?' ? frames : info.dli_sname;
    const char *name = strrchr(info.dli_fname, '/');
    art_text_add(file, "%s%s(%s+%s)", symbol ? symbol : "", symbol ? " " : "",
                 name ? name + 1 : info.dli_fname, offset);
    return 0;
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

const void *art_program_frame(const void *instruction)
{
    void *frames[32];
    const int count = in_system_library(instruction) ? backtrace(frames, ART_COUNT(frames)) : 0;
    int i = 0;
    while (i < count && frames[i] != instruction) i++;
    while (i < count && in_system_library(frames[i])) i++;
    return i < count ? frames[i] : (const char *)instruction + 1;
}
