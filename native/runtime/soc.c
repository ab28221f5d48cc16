#include "runtime/soc.h"

#include <strings.h>

#include "os/size.h"

/* Memory and L2 are known for 910B1 and 950PR_9599. Their families borrow them, and the figures of
 * older chips are nominal. The first row is the default. */
static const art_soc socs[] = {
    {"Ascend910B1", ART_ARCH_A2, 24, 48, 196608, 64, 192},
    {"Ascend910B2", ART_ARCH_A2, 24, 48, 196608, 64, 192},
    {"Ascend910B2C", ART_ARCH_A2, 24, 48, 196608, 64, 192},
    {"Ascend910B3", ART_ARCH_A2, 20, 40, 196608, 64, 192},
    {"Ascend910B4", ART_ARCH_A2, 20, 40, 196608, 64, 192},
    {"Ascend910B4-1", ART_ARCH_A2, 20, 40, 196608, 64, 192},
    {"Ascend910_9362", ART_ARCH_A2, 20, 40, 196608, 64, 192},
    {"Ascend910_9372", ART_ARCH_A2, 20, 40, 196608, 64, 192},
    {"Ascend910_9381", ART_ARCH_A2, 24, 48, 196608, 64, 192},
    {"Ascend910_9382", ART_ARCH_A2, 24, 48, 196608, 64, 192},
    {"Ascend910_9391", ART_ARCH_A2, 24, 48, 196608, 64, 192},
    {"Ascend910_9392", ART_ARCH_A2, 24, 48, 196608, 64, 192},
    {"Ascend950PR_9579", ART_ARCH_950, 28, 56, 253952, 128, 128},
    {"Ascend950PR_9589", ART_ARCH_950, 32, 64, 253952, 128, 128},
    {"Ascend950PR_9599", ART_ARCH_950, 36, 72, 253952, 128, 128},
    {"Ascend950DT_9596", ART_ARCH_950, 36, 72, 253952, 128, 128},
    {"Ascend910A", 1001, 32, 32, 262144, 32, 32},
    {"Ascend910B", 1001, 32, 32, 262144, 32, 32},
    {"Ascend910ProA", 1001, 32, 32, 262144, 32, 32},
    {"Ascend910ProB", 1001, 32, 32, 262144, 32, 32},
    {"Ascend910PremiumA", 1001, 32, 32, 262144, 32, 32},
    {"Ascend310P1", 2002, 8, 7, 262144, 24, 16},
    {"Ascend310P3", 2002, 8, 7, 262144, 24, 16},
    {"Ascend310P5", 2002, 8, 7, 262144, 24, 16},
    {"Ascend310P7", 2002, 8, 7, 262144, 24, 16},
    {"Ascend310B1", 3002, 1, 1, 253952, 8, 4},
    {"Ascend310B2", 3002, 1, 1, 253952, 8, 4},
    {"Ascend310B3", 3002, 1, 1, 253952, 8, 4},
    {"Ascend310B4", 3002, 1, 1, 253952, 8, 4},
};

const art_soc *art_soc_at(size_t index)
{
    return index < ART_COUNT(socs) ? &socs[index] : NULL;
}

const art_soc *art_soc_find(const char *name)
{
    for (size_t i = 0; i < ART_COUNT(socs); i++)
        if (strcasecmp(socs[i].name, name) == 0) return &socs[i];
    return NULL;
}
