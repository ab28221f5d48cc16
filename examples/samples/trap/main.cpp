// A kernel traps between two others. Whether the last one runs depends on the failure mode.
#include "../utils.h"

void QueueIncrementFaultIncrement(void *stream, void *counter);

static int RunInMode(aclrtStream stream, uint64_t mode, const char *name)
{
    std::vector<uint32_t> count(1);
    void *counter;
    CHECK_ERROR(Upload(count, &counter));
    CHECK_ERROR(aclrtSetStreamFailureMode(stream, mode));

    QueueIncrementFaultIncrement(stream, counter);
    const aclError waited = aclrtSynchronizeStream(stream);

    CHECK_ERROR(Download(counter, count));
    CHECK_ERROR(aclrtFree(counter));
    printf("%s: the wait gives %d and the count is %u.\n", name, waited, count[0]);
    return waited != ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
}

static int Run(aclrtStream stream)
{
    return RunInMode(stream, ACL_CONTINUE_ON_FAILURE, "Continuing") ||
           RunInMode(stream, ACL_STOP_ON_FAILURE, "Stopping");
}

int main()
{
    return RunOnDevice(Run);
}
