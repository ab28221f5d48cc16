#include "kernels/random_fill.h"

const art_random_kernels art_random_scalar = {fill};
