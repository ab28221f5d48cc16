/* Growing arrays. */
#ifndef ART_OS_ARRAY_H
#define ART_OS_ARRAY_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "os/size.h"

/* `array` is the address of the array's pointer. Makes room for `count` items, the new ones zeroed.
 * If memory has run out, returns false and changes nothing. */
static inline bool art_reserve(void *array, size_t *capacity, size_t count, size_t item_size)
{
    if (count <= *capacity) return true;
    const size_t grown = art_max(count, art_size_mul(*capacity, 2));
    const size_t bytes = art_size_mul(grown, item_size);
    char *items;
    memcpy((void *)&items, array, sizeof items);
    items = bytes <= PTRDIFF_MAX ? realloc(items, bytes) : NULL;
    if (!items) return false;
    memset(items + *capacity * item_size, 0, (grown - *capacity) * item_size);
    memcpy(array, (void *)&items, sizeof items);
    *capacity = grown;
    return true;
}

#endif
