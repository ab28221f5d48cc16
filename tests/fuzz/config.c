/* The input is aclInit's configuration file. A BOM or CRLF must not change the verdict. */
#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"

static const char bom[] = "\xEF\xBB\xBF";

static aclError init_with(const void *text, size_t size)
{
    const int file = memfd_create("config", 0);
    REQUIRE(file >= 0 && write(file, text, size) == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    const aclError status = aclInit(path);
    close(file);
    if (status == ACL_SUCCESS) {
        REQUIRE(ascendrtReset() == ACL_SUCCESS);
    } else {
        REQUIRE(status == ACL_ERROR_PARSE_FILE || status == ACL_ERROR_INVALID_PARAM ||
                status == ACL_ERROR_FAILURE);
        REQUIRE(message_has(path));
    }
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *windows = malloc(sizeof bom + 2 * size);
    const bool has_bom = size >= strlen(bom) && memcmp(data, bom, strlen(bom)) == 0;
    char *end = stpcpy(windows, has_bom ? "" : bom);
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '\n') *end++ = '\r';
        *end++ = (char)data[i];
    }
    REQUIRE(init_with(data, size) == init_with(windows, (size_t)(end - windows)));
    free(windows);
    return 0;
}
