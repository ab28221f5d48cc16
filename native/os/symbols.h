/* From code addresses to places in the program's source. */
#ifndef ART_OS_SYMBOLS_H
#define ART_OS_SYMBOLS_H

#include <stdint.h>

#include "os/text.h"

/* Adds the source file of the call that returns to `address`, and returns the line. Without debug
 * information or addr2line, adds symbol and offset, and returns 0. */
uint32_t art_locate(const void *address, art_text *file);

/* In a signal handler: `instruction` as a return address, or, if it is in a system library such as
 * memcpy's, the return address of the program's call to that. */
const void *art_program_frame(const void *instruction);

#endif
