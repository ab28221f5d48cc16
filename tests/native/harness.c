#include "harness.h"

#include <stdarg.h>
#include <unistd.h>

void fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: failed: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(1);
}

void expect(int status, int wanted, const char *call, const char *file, int line)
{
    if (status == wanted) return;
    const char *message = aclGetRecentErrMsg();
    fail(file, line, "%s gave %d, not %d\n%s", call, status, wanted, message ? message : "");
}

void restart(bool checking)
{
    setenv("ASCENDRT_CHECK", checking ? "1" : "0", 1);
    OK(ascendrtReset());
    OK(aclrtSetDevice(0));
}

size_t findings(const char *kind)
{
    size_t count, matching = 0;
    OK(ascendrtGetFindingCount(&count));
    for (size_t i = 0; i < count; i++) {
        ascendrtFinding finding;
        OK(ascendrtGetFinding(i, &finding));
        matching += kind ? strcmp(finding.kind, kind) == 0 : finding.isError != 0;
    }
    return matching;
}

/* SplitMix64. */
uint32_t random_below(uint64_t *state, uint32_t limit)
{
    uint64_t mixed = *state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)((mixed >> 32) * limit >> 32);
}
