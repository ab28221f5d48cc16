/* A sum, a block at a time; see level1.h. It is written once, for the `sum_block` and
 * `sum_block_of_squares` of level1_scalar.c and of level1_simd.c, so both give the same bits.
 * Calling the kernel once for each block instead would cost 3%. */
#ifndef ART_KERNELS_LEVEL1_SUM_H
#define ART_KERNELS_LEVEL1_SUM_H

#include "kernels/level1.h"

SUM_INLINE art_reduced sum(art_reduce_op op, art_element element, art_vectors v)
{
    art_reduced total = {0, 0};
    for (size_t first = 0; first < v.count; first += art_block_elements(element)) {
        const art_vectors block = art_vectors_up_to(&v, first, art_block_elements(element));
        const art_reduced next = op == ART_REDUCE_SQUARES ? sum_block_of_squares(element, block)
                                                          : sum_block(op, element, block);
        total = art_reduced_plus(total, next);
    }
    return total;
}

#endif
