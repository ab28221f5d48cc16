#include "kernels/band.h"

const float art_band_zeros[ART_BAND_MAX_LANES] = {0};

void art_band_divide(const art_band_block *block)
{
    const float *d = block->band[ART_D];
    float *x = block->x;
    for (size_t k = 0, lanes = block->lanes; k < lanes; k++)
        art_band_store(x + k, art_band_load(x + k) / art_band_load(d + k));
}
