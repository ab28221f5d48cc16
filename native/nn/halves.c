/* The engine's binary16 conversions, lent to the vector calls of users' kernels. */
#include "ascendrt/block.h"

#include "kernels/elementwise.h"
#include "runtime/gate.h"

static const art_elementwise_kernels *const variants[] = ART_VARIANTS(art_elementwise);

void ascendrt_widen_halves(float *floats, const void *halves, size_t count)
{
    variants[art_active_isa()]->widen_f16((char *)floats, halves, count);
}

void ascendrt_narrow_to_halves(void *halves, const float *floats, size_t count)
{
    variants[art_active_isa()]->narrow_f16(halves, (const char *)floats, count);
}
