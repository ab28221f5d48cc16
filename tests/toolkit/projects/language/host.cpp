#include "acl/acl.h"

int Wait()
{
    return aclrtSynchronizeDevice();
}
