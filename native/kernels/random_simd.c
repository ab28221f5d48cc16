#include "kernels/random_fill.h"

const art_random_kernels ART_VARIANT(art_random) = {fill};
