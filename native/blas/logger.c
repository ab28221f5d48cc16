/* The vendor's library stores these settings and never acts on them. Only the callback can be
 * read back, so only it is kept. */
#include "blas/handle.h"

static aclblasLogCallback callback;
static uint64_t callback_epoch;

aclblasStatus_t aclblasLoggerConfigure(int logIsOn, int logToStdOut, int logToStdErr,
                                       const char *logFile)
{
    ART_ENTER_INFALLIBLE();
    (void)logIsOn, (void)logToStdOut, (void)logToStdErr, (void)logFile;
    return BLAS_OK;
}

aclblasStatus_t aclblasSetLoggerCallback(aclblasLogCallback userCallback)
{
    ART_ENTER_INFALLIBLE();
    callback = userCallback;
    callback_epoch = art_epoch();
    return BLAS_OK;
}

aclblasStatus_t aclblasGetLoggerCallback(aclblasLogCallback *userCallback)
{
    ART_ENTER(BLAS_INVALID);
    ART_REQUIRE(userCallback, BLAS_INVALID);
    *userCallback = callback_epoch == art_epoch() ? callback : NULL;
    return BLAS_OK;
}
