#include "os/cpu.h"

#include <sched.h>
#include <unistd.h>

#include "os/process.h"
#include "os/size.h"

art_isa art_cpu_best_isa(void)
{
    if (!ART_VECTOR_KERNELS) return ART_ISA_SCALAR;
#if defined(__x86_64__)
    __builtin_cpu_init();
    /* Every processor with these two has F16C as well. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return ART_ISA_BASELINE;
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return avx512 || ART_EMULATE_AVX512 ? ART_ISA_AVX512 : ART_ISA_AVX2;
#else
    return ART_ISA_BASELINE;
#endif
}

unsigned art_cpu_count(void)
{
    cpu_set_t allowed;
    const long online = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                            ? CPU_COUNT(&allowed)
                            : sysconf(_SC_NPROCESSORS_ONLN);
    size_t count = online > 0 ? (size_t)online : 1;

    uint64_t quota = art_read_number("/sys/fs/cgroup/cpu.max", "");
    uint64_t period = quota ? art_read_number("/sys/fs/cgroup/cpu.max", " ") : 0;
    if (!quota) {
        quota = art_read_number("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "");
        period = quota ? art_read_number("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "") : 0;
    }
    if (quota && period) count = art_min(count, art_ceil_div(quota, period));
    return (unsigned)count;
}

/* The control register is read directly: fegetenv costs more than a small task. */
#if defined(__x86_64__)

enum { DEFAULT_CONTROL = 0x1F80, STICKY_FLAGS = 0x3F, DEFAULT_X87_CONTROL = 0x37F };

/* The x87 unit has a register of its own, which long double and fegetround go by. */
static uint16_t exchange_x87_control(uint16_t wanted)
{
    uint16_t before;
    __asm__ volatile("fnstcw %0" : "=m"(before));
    if (before != wanted) __asm__ volatile("fnclex\n\tfldcw %0" : : "m"(wanted));
    return before;
}

uint64_t art_float_env_enter(void)
{
    const unsigned saved = __builtin_ia32_stmxcsr();
    if ((saved & ~(unsigned)STICKY_FLAGS) != DEFAULT_CONTROL)
        __builtin_ia32_ldmxcsr(DEFAULT_CONTROL);
    return (uint64_t)exchange_x87_control(DEFAULT_X87_CONTROL) << 32 | saved;
}

void art_float_env_leave(uint64_t saved)
{
    if (__builtin_ia32_stmxcsr() != (unsigned)saved) __builtin_ia32_ldmxcsr((unsigned)saved);
    exchange_x87_control((uint16_t)(saved >> 32));
}

#elif defined(__aarch64__)

uint64_t art_float_env_enter(void)
{
    uint64_t control, flags;
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(control), "=r"(flags));
    if (control) __asm__ volatile("msr fpcr, xzr");
    return control << 32 | flags;
}

void art_float_env_leave(uint64_t saved)
{
    if (saved >> 32) __asm__ volatile("msr fpcr, %0" : : "r"(saved >> 32));
    __asm__ volatile("msr fpsr, %0" : : "r"(saved & UINT32_MAX));
}

#else
#error "ascendrt runs on x86-64 and aarch64"
#endif
