/* Files, and what the system knows of this process. */
#ifndef ART_OS_PROCESS_H
#define ART_OS_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

#include "os/text.h"

typedef enum art_read_result {
    ART_FILE_READ,
    ART_FILE_UNREADABLE, /* errno says why */
    ART_FILE_NOT_REGULAR,
    ART_FILE_TOO_LARGE,
} art_read_result;

/* Reads a whole regular file of at most `limit` bytes, less a UTF-8 byte order mark. */
art_read_result art_read_file(const char *path, size_t limit, art_text *contents);

/* The number after `label` in a small system file; 0 if there is none. */
uint64_t art_read_number(const char *path, const char *label);

/* Writes all of it, or as much as the descriptor takes. */
void art_write_all(int descriptor, const char *chars, size_t length);

/* Adds the directory above the one that holds this library. */
void art_add_install_root(art_text *path);

/* Whether this library exports a function of that name. */
bool art_exports(const char *name);

#endif
