/* What the libFuzzer harnesses share. Each drives one parser through the public interface. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ascendrt.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                          \
    do {                                                                            \
        if (condition) break;                                                       \
        fprintf(stderr, "%s:%d: %s is not true\n", __FILE__, __LINE__, #condition); \
        abort();                                                                    \
    } while (0)

static inline int message_has(const char *words)
{
    const char *message = aclGetRecentErrMsg();
    return message && strstr(message, words);
}

#endif
