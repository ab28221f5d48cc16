/* From code addresses to places in the program's source. For one thread at a time. */
#ifndef ART_OS_SYMBOLS_H
#define ART_OS_SYMBOLS_H

#include <stdbool.h>
#include <stdint.h>

/* Without debug information or addr2line, `file` is symbol and offset, and `line` is 0. So it is
 * for a function of a system header that was not inlined into the program's own. */
typedef struct art_place {
    const void *address;
    const char *file;
    uint32_t line;
    bool in_system_header;
} art_place;

/* Of the call that returns to `address`. */
art_place art_locate(const void *address);

/* In a signal handler: `instruction` as a return address, or, if it is in system code such as
 * memcpy or std::copy, the return address of the program's call to that. */
const void *art_program_frame(const void *instruction);

#endif
