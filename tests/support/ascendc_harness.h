/* What the kernel bodies of ascendc.py see: four regions of the Unified Buffer, which the test
 * fills and reads back; device memory `gm`; and the test's numbers `p`. */
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t REGION = 16384;

template <class T> LocalTensor<T> region(uint32_t number)
{
    return LocalTensor<uint8_t>(TPosition::VECCALC, number * REGION, REGION).ReinterpretCast<T>();
}

/* clang-format off */
template <class T> LocalTensor<T> dst() { return region<T>(0); }
template <class T> LocalTensor<T> a() { return region<T>(1); }
template <class T> LocalTensor<T> b() { return region<T>(2); }
template <class T> LocalTensor<T> c() { return region<T>(3); }
/* clang-format on */

template <class T> GlobalTensor<T> global(GM_ADDR address)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T *)address);
    return tensor;
}

using Body = void(GM_ADDR gm, const int64_t *p);

__global__ __aicore__ void harness(Body *const *body, GM_ADDR regions, GM_ADDR gm, const int64_t *p)
{
    void *unified_buffer = reinterpret_cast<void *>(dst<uint8_t>().GetPhyAddr());
    if (block_idx == 0) memcpy(unified_buffer, regions, 4 * REGION);
    (*body)(gm, p);
    if (block_idx == 0) memcpy(regions, unified_buffer, 4 * REGION);
}

__attribute__((noinline)) uint32_t launch(Body *const *body, uint32_t blocks, void *regions,
                                          void *gm, void *p)
{
    return harness<<<blocks>>>(body, regions, gm, p);
}

#define BODY(number)                                                                       \
    static Body body_##number;                                                             \
    extern "C" uint32_t launch_##number(uint32_t blocks, void *regions, void *gm, void *p) \
    {                                                                                      \
        static Body *const body = body_##number;                                           \
        return launch(&body, blocks, regions, gm, p);                                      \
    }                                                                                      \
    static __aicore__ void body_##number([[maybe_unused]] GM_ADDR gm,                      \
                                         [[maybe_unused]] const int64_t *p)
