/* Vector clocks. Each stream has a slot, and the host has slot 0. An entry is the number of the
 * latest task there that is known to be over. Clocks are shared until one has to change. */
#ifndef ART_CHECK_CLOCK_H
#define ART_CHECK_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

/* One more slot stands for what the host does between its calls: the entry N says that all it did
 * before it submitted task N is over. */
enum { ART_HOST_SLOT, ART_HOST_CODE_SLOT, ART_FIRST_STREAM_SLOT };

/* NULL is the clock that knows nothing. */
typedef struct art_clock {
    uint32_t holders, length;
    uint64_t known[];
} art_clock;

/* A task, and all that happens before it. Zeroed, it is no task. */
typedef struct art_stamp {
    art_clock *before;
    uint64_t number;
    uint32_t slot;
} art_stamp;

art_clock *art_clock_hold(art_clock *clock);
void art_clock_release(art_clock *clock);

static inline bool art_clock_knows(const art_clock *clock, uint32_t slot, uint64_t number)
{
    return clock && slot < clock->length && clock->known[slot] >= number;
}

/* Each returns whether *clock has learnt anything. */
bool art_clock_join(art_clock **clock, const art_clock *other);
bool art_clock_learn(art_clock **clock, const art_stamp *stamp);

/* Replaces *to, which may be zeroed, with a copy that holds its clock. */
void art_stamp_assign(art_stamp *to, const art_stamp *from);

/* Whether one of the two happens before the other. */
bool art_stamps_ordered(const art_stamp *a, const art_stamp *b);

/* Once memory has run out, the checker has missed orderings or writes, and accuses nobody of
 * lacking them. */
extern bool art_clocks_incomplete;

#endif
