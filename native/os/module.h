/* Loading code from memory. */
#ifndef ART_OS_MODULE_H
#define ART_OS_MODULE_H

#include <stddef.h>

#include "os/text.h"

/* Loads a shared object for good, and runs its constructors. Unlike with a path, an earlier load of
 * the same file is never taken instead. On failure returns NULL and adds the reason to `why`. */
void *art_module_load(const void *image, size_t size, art_text *why);

/* NULL if the module exports no such symbol. */
const void *art_module_find(void *module, const char *symbol);

#endif
