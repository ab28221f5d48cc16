#include "fourth.h"
#include "tiling.h"

#if !defined(__OPTIMIZE__) || TILING_KEY_VAR != 0 || defined(ASCENDC_CPU_DEBUG)
#error "not the options of a kernel"
#endif

extern "C" __global__ __aicore__ void report(GM_ADDR pointer, Tiling tiling, int8_t small)
{
    int unused; // the host's -Werror must not reach this
    printf("report %p %d %d\n", pointer, tiling.length, small);
}

template <class T, int factor> __global__ __aicore__ void scaled(T value)
{
    printf("scaled %d\n", value * factor);
}

__global__ __aicore__ void settings()
{
    printf("settings %d %d %d %d %d\n", FIRST, SECOND, THIRD, FOURTH, __NPU_ARCH__);
}

void LaunchFromTheKernelsFile(void *stream)
{
    settings<<<1, nullptr, stream>>>();
    scaled<int, 3><<<1, nullptr, stream>>>(5);
}
