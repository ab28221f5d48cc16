/* Random numbers from Philox4x32-10 (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3").
 *
 * Value i comes from word i of the generator's output, or from words 2i and 2i + 1 for a 64-bit
 * type. So any part of a sequence can be computed alone, and no C library function is involved
 * whose last bit could depend on the machine. */
#ifndef ART_KERNELS_RANDOM_H
#define ART_KERNELS_RANDOM_H

#include "kernels/elementwise.h"

typedef enum art_distribution {
    ART_RANDOM_DROPOUT,   /* bits, lowest first; 0 with probability `first` */
    ART_RANDOM_UNIFORM,   /* in [first, second); `first` if that is empty */
    ART_RANDOM_NORMAL,    /* mean `first`, standard deviation `second` */
    ART_RANDOM_TRUNCATED, /* the same, within two standard deviations */
} art_distribution;

typedef struct art_random {
    art_distribution distribution;
    art_number type;        /* of the parameters, and of the values unless they are bits */
    uint64_t first, second; /* the bits of two numbers of that type */
    uint64_t key;
    uint64_t counter[2]; /* the low half first */
} art_random;

typedef struct art_random_kernels {
    /* Stores values [begin, end) of the sequence at `result`. `begin` is a multiple of 8. */
    void (*fill)(const art_random *random, void *result, size_t begin, size_t end);
} art_random_kernels;

ART_DECLARE_VARIANTS(art_random_kernels, art_random);

static inline size_t art_random_values_per_block(const art_random *random)
{
    return art_number_size(random->type) == 8 ? 2 : 4;
}

/* Moves the counter past the first `count` values. */
static inline void art_random_advance(art_random *random, uint64_t count)
{
    const size_t per_block = art_random_values_per_block(random);
    const uint64_t blocks = count / per_block + (count % per_block != 0);
    random->counter[0] += blocks;
    random->counter[1] += random->counter[0] < blocks;
}

#endif
