/* The process's one aclblasLt logger. */
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "blas/lt.h"
#include "runtime/gate.h"

typedef struct logger {
    uint64_t epoch;
    bool started, disabled;
    int level, mask;
    aclblasLtLoggerCallback_t callback;
    FILE *users_file, *own_file;
} logger;

static bool is_level(int level)
{
    return level >= ACLBLASLT_LOG_LEVEL_OFF && level <= ACLBLASLT_LOG_LEVEL_API_TRACE;
}

static FILE *open_log(const char *path)
{
    return fopen(path, "ae");
}

static void replace_own_file(logger *log, FILE *file)
{
    if (log->own_file) fclose(log->own_file);
    log->own_file = file;
}

static int environment_number(const char *name)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : 0;
}

static void read_environment(logger *log)
{
    const int level = environment_number("ACLBLASLT_LOG_LEVEL");
    const char *path = getenv("ACLBLASLT_LOG_FILE");
    if (is_level(level)) log->level = level;
    log->mask = environment_number("ACLBLASLT_LOG_MASK");
    if (!log->mask) log->mask = (1 << log->level) - 1;
    if (path && *path) log->own_file = open_log(path);
}

/* The environment is read on first use, and again after each reset. */
static logger *current_logger(void)
{
    static logger log;
    if (!log.started || log.epoch != art_epoch()) {
        replace_own_file(&log, NULL);
        log = (logger){.epoch = art_epoch(), .started = true};
        read_environment(&log);
    }
    return &log;
}

void art_lt_log(aclblasLtLogMask_t category, const char *format, ...)
{
    const logger *log = current_logger();
    if (log->disabled || !log->level || !(log->mask & (int)category)) return;

    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    const char *function = art_current_call()->site.call;
    const aclblasLtLoggerCallback_t callback = log->callback;
    if (callback) {
        art_unlock();
        callback((int)category, function, text);
        art_lock();
        return;
    }
    FILE *file = log->users_file ? log->users_file : log->own_file ? log->own_file : stdout;
    fprintf(file, "[aclblasLt][%d] %s: %s\n", (int)category, function, text);
    fflush(file);
}

aclblasStatus_t aclblasLtLoggerSetLevel(int level)
{
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    if (!is_level(level))
        return art_fail(ACLBLAS_STATUS_INVALID_VALUE, "level=%d, need 0 to 5", level);
    current_logger()->level = level;
    return ACLBLAS_STATUS_SUCCESS;
}

aclblasStatus_t aclblasLtLoggerSetMask(int mask)
{
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    current_logger()->mask = mask;
    return ACLBLAS_STATUS_SUCCESS;
}

aclblasStatus_t aclblasLtLoggerSetCallback(aclblasLtLoggerCallback_t callback)
{
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    current_logger()->callback = callback;
    return ACLBLAS_STATUS_SUCCESS;
}

aclblasStatus_t aclblasLtLoggerSetFile(FILE *file)
{
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    ART_REQUIRE(file, ACLBLAS_STATUS_INVALID_VALUE);
    logger *log = current_logger();
    replace_own_file(log, NULL);
    log->users_file = file;
    return ACLBLAS_STATUS_SUCCESS;
}

aclblasStatus_t aclblasLtLoggerOpenFile(const char *logFile)
{
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    ART_REQUIRE(logFile, ACLBLAS_STATUS_INVALID_VALUE);
    logger *log = current_logger();
    FILE *file = open_log(logFile);
    if (!file)
        return art_fail(ACLBLAS_STATUS_INTERNAL_ERROR,
                        "logFile=\"%s\" cannot be opened for appending: %s", logFile,
                        strerror(errno));
    replace_own_file(log, file);
    if (log->disabled) replace_own_file(log, NULL);
    return ACLBLAS_STATUS_SUCCESS;
}

aclblasStatus_t aclblasLtLoggerForceDisable(void)
{
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    logger *log = current_logger();
    replace_own_file(log, NULL);
    log->disabled = true;
    return ACLBLAS_STATUS_SUCCESS;
}
