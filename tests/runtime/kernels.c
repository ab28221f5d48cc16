/* Kernels for ascendrtLaunchKernel. Most take one pointer to 32-bit words. */
#include <assert.h>
#include <fenv.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#define KERNEL(name) void name(const void *args, uint32_t block, uint32_t blocks)
#define WORDS (*(uint32_t *const *)args)

KERNEL(increment)
{
    __atomic_fetch_add(&WORDS[block], 1, __ATOMIC_SEQ_CST);
}

KERNEL(store_block_count)
{
    WORDS[block] = blocks;
}

/* Says in word 0 that it has started, waits for word 1, and says in word 2 that it has ended. */
KERNEL(wait_for_host)
{
    uint32_t *words = WORDS;
    __atomic_store_n(&words[0], 1, __ATOMIC_SEQ_CST);
    while (!__atomic_load_n(&words[1], __ATOMIC_SEQ_CST)) usleep(200);
    __atomic_store_n(&words[2], 1, __ATOMIC_SEQ_CST);
}

/* Ends once as many as word 1 says have counted themselves in word 0. */
KERNEL(meet)
{
    __atomic_fetch_add(&WORDS[0], 1, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&WORDS[0], __ATOMIC_SEQ_CST) < WORDS[1]) usleep(200);
}

KERNEL(store_thread)
{
    const uint64_t thread = (uint64_t)pthread_self();
    memcpy(WORDS, &thread, sizeof thread);
}

/* Leaves the thread in another rounding mode, which the next task must not see. */
KERNEL(check_rounding)
{
    WORDS[0] += fegetround() == FE_TONEAREST;
    fesetround(FE_UPWARD);
}

KERNEL(trap)
{
    __builtin_trap();
}

KERNEL(fail_assert)
{
    assert(block + 1 < blocks);
}

KERNEL(write_wild_pointer)
{
    *(volatile int *)(uintptr_t)(16 * blocks) = 1;
}

KERNEL(overflow_stack)
{
    volatile char frame[1000] = {0};
    if (!frame[0]) overflow_stack(args, block, blocks);
    frame[1] = 1;
}
