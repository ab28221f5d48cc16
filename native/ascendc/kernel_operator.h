/* Ascend C for vector kernels, on a CPU. Build sources that include this with `ascendrt cc`. */
#ifndef ASCENDRT_KERNEL_OPERATOR_H
#define ASCENDRT_KERNEL_OPERATOR_H

#include "ascendc/language.h"

#include "ascendc/arithmetic.h"
#include "ascendc/cast.h"
#include "ascendc/compare.h"
#include "ascendc/copy.h"
#include "ascendc/gather.h"
#include "ascendc/pipe.h"
#include "ascendc/queue.h"
#include "ascendc/reduce.h"
#include "ascendc/sync.h"
#include "ascendc/tensor.h"
#include "utils/debug/asc_assert.h"

#endif
