/* The program's own log lines. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "runtime/call.h"
#include "runtime/settings.h"

enum { MAX_LINE = 1024 };

static bool is_wanted(aclLogLevel level)
{
    const char *to_stdout = art_setting("ASCEND_SLOG_PRINT_TO_STDOUT");
    const char *setting = art_setting("ASCEND_GLOBAL_LOG_LEVEL");
    uint64_t threshold;
    if (!setting || !art_parse_number(&setting, &threshold)) threshold = ACL_ERROR;
    return to_stdout && strcmp(to_stdout, "1") == 0 && (unsigned)level <= ACL_ERROR &&
           (unsigned)level >= threshold;
}

void aclAppLog(aclLogLevel logLevel, const char *func, const char *file, uint32_t line,
               const char *fmt, ...)
{
    static const char *const levels[] = {"DEBUG", "INFO", "WARNING", "ERROR"};
    ART_ENTER_INFALLIBLE();
    if (!func || !file || !fmt || !is_wanted(logLevel)) return;
    art_unlock();
    char text[MAX_LINE];
    va_list arguments;
    va_start(arguments, fmt);
    vsnprintf(text, sizeof text, fmt, arguments);
    va_end(arguments);
    printf("[%s] APP(%d) [%s:%u] %s: %s\n", levels[logLevel], (int)getpid(), file, line, func,
           text);
    fflush(stdout);
    art_lock();
}
