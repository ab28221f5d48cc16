/* A hash that runs at about the speed of memory. It tells changed data apart; it is not secure. */
#ifndef ART_OS_HASH_H
#define ART_OS_HASH_H

#include <stdint.h>
#include <string.h>

static inline uint64_t art_hash_mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9E3779B97F4A7C15U;
    return state << 29 | state >> 35;
}

static inline uint64_t art_hash(const void *data, size_t size)
{
    const unsigned char *at = data;
    uint64_t hash = size;
    uint64_t word = 0;
    if (size >= 64) {
        uint64_t lanes[8] = {0};
        for (; size >= 64; size -= 64, at += 64) {
#pragma GCC unroll 8
            for (size_t lane = 0; lane < 8; lane++) {
                memcpy(&word, at + 8 * lane, 8);
                lanes[lane] = art_hash_mix(lanes[lane], word);
            }
        }
        for (size_t lane = 0; lane < 8; lane++) hash = art_hash_mix(hash, lanes[lane]);
    }
    for (; size >= 8; size -= 8, at += 8) {
        memcpy(&word, at, 8);
        hash = art_hash_mix(hash, word);
    }
    while (size--) hash = art_hash_mix(hash, *at++);
    return hash;
}

#endif
