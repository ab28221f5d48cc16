/* Each line of the input is the value of one environment variable. ASCENDRT_TRACE is left out,
 * because it creates the file that it names. */
#include "fuzz.h"

static const char *const names[] = {
    "ASCENDRT_SOC", "ASCENDRT_DEVICES", "ASCENDRT_MEMORY", "ASCENDRT_THREADS",
    "ASCENDRT_ISA", "ASCENDRT_CHECK",   "ASCENDRT_FAIL",   "ASCEND_RT_VISIBLE_DEVICES",
};
enum { VARIABLES = sizeof names / sizeof *names };

static void use_accepted_settings(void)
{
    REQUIRE(ascendrtInjectFaults(NULL) == ACL_SUCCESS);
    uint32_t count = 0;
    const aclError status = aclrtGetDeviceCount(&count);
    REQUIRE(status == (count ? ACL_SUCCESS : ACL_ERROR_RT_NO_DEVICE) && count <= 64);
    REQUIRE(aclrtSetDevice((int32_t)count) == ACL_ERROR_RT_INVALID_DEVICEID);
    if (!count) return;
    size_t available, total;
    REQUIRE(aclrtSetDevice((int32_t)count - 1) == ACL_SUCCESS);
    REQUIRE(aclrtGetMemInfo(ACL_HBM_MEM, &available, &total) == ACL_SUCCESS);
    REQUIRE(available <= total && total > 0 && total <= PTRDIFF_MAX);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* putenv, because setenv keeps every value for ever. */
    char *entries[VARIABLES] = {0};
    char *text = strndup((const char *)data, size), *rest = text;
    for (size_t i = 0; i < VARIABLES && rest; i++)
        REQUIRE(asprintf(&entries[i], "%s=%s", names[i], strsep(&rest, "\n")) > 0 &&
                putenv(entries[i]) == 0);

    const aclError status = ascendrtReset();
    if (status == ACL_SUCCESS) {
        use_accepted_settings();
    } else {
        REQUIRE(status == ACL_ERROR_INVALID_PARAM && message_has("ascendrtReset: ASCENDRT_"));
        REQUIRE(aclrtSetDevice(0) == status && message_has("' is not valid; it takes "));
    }

    for (size_t i = 0; i < VARIABLES; i++) {
        unsetenv(names[i]);
        free(entries[i]);
    }
    free(text);
    return 0;
}
