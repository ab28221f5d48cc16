/* A pool of small numbers. Zeroed, all are free. */
#ifndef ART_OS_IDS_H
#define ART_OS_IDS_H

#include <stdbool.h>
#include <stdint.h>

enum { ART_MAX_IDS = 65536 };

typedef struct art_ids {
    uint32_t count;
    uint64_t taken[ART_MAX_IDS / 64];
} art_ids;

/* The lowest free number. Needs count < ART_MAX_IDS. */
static inline uint32_t art_id_take(art_ids *ids)
{
    uint32_t word = 0;
    while (ids->taken[word] == UINT64_MAX) word++;
    const uint32_t bit = (uint32_t)__builtin_ctzll(~ids->taken[word]);
    ids->taken[word] |= UINT64_C(1) << bit;
    ids->count++;
    return 64 * word + bit;
}

static inline void art_id_return(art_ids *ids, uint32_t id)
{
    ids->taken[id / 64] &= ~(UINT64_C(1) << id % 64);
    ids->count--;
}

#endif
