/* The C library's header defines assert anew whenever it is included, so Ascend C's must follow. */
#include_next <assert.h>

#include "utils/debug/asc_assert.h"
