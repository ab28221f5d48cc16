/* The input is a list of fault rules. Refused rules leave the old ones in force, and accepted ones
 * fail exactly as many calls as the library says. */
#include "fuzz.h"

enum { CALLS = 4 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *rules = strndup((const char *)data, size);
    REQUIRE(ascendrtInjectFaults("aclrtGetRunMode:1+") == ACL_SUCCESS);
    const aclError status = ascendrtInjectFaults(rules);
    if (status) REQUIRE(status == ACL_ERROR_INVALID_PARAM && message_has("rules='"));

    uint64_t failed = 0, injected;
    aclrtRunMode mode;
    for (int call = 0; call < CALLS; call++) failed += aclrtGetRunMode(&mode) != ACL_SUCCESS;
    REQUIRE(ascendrtGetInjectedFaultCount(&injected) == ACL_SUCCESS && injected == failed);
    REQUIRE(status ? failed == CALLS : !failed || strstr(rules, "aclrtGetRunMode:"));
    free(rules);
    return 0;
}
