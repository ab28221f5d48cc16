#include "check/clock.h"

#include <stdlib.h>
#include <string.h>

#include "os/size.h"

bool art_clocks_incomplete;

art_clock *art_clock_hold(art_clock *clock)
{
    if (clock) clock->holders++;
    return clock;
}

void art_clock_release(art_clock *clock)
{
    if (clock && --clock->holders == 0) free(clock);
}

static bool make_writable(art_clock **clock, uint32_t length)
{
    art_clock *old = *clock;
    if (old && old->holders == 1 && old->length >= length) return true;
    if (old) length = (uint32_t)art_max(length, old->length);
    art_clock *own = calloc(1, sizeof *own + length * sizeof(uint64_t));
    if (!own) {
        art_clocks_incomplete = true;
        return false;
    }
    *own = (art_clock){1, length};
    if (old) memcpy(own->known, old->known, old->length * sizeof(uint64_t));
    art_clock_release(old);
    *clock = own;
    return true;
}

static bool advance(art_clock **clock, uint32_t slot, uint64_t number, uint32_t length)
{
    if (!number || art_clock_knows(*clock, slot, number) || !make_writable(clock, length))
        return false;
    (*clock)->known[slot] = number;
    return true;
}

bool art_clock_join(art_clock **clock, const art_clock *other)
{
    if (!other || other == *clock) return false;
    bool learnt = false;
    for (uint32_t slot = 0; slot < other->length; slot++)
        learnt |= advance(clock, slot, other->known[slot], other->length);
    return learnt;
}

bool art_clock_learn(art_clock **clock, const art_stamp *stamp)
{
    /* To know a task is to know all that came before it. */
    if (art_clock_knows(*clock, stamp->slot, stamp->number)) return false;
    art_clock_join(clock, stamp->before);
    return advance(clock, stamp->slot, stamp->number, stamp->slot + 1);
}

void art_stamp_assign(art_stamp *to, const art_stamp *from)
{
    art_clock *old = to->before;
    *to = (art_stamp){art_clock_hold(from->before), from->number, from->slot};
    art_clock_release(old);
}

bool art_stamps_ordered(const art_stamp *a, const art_stamp *b)
{
    return a->slot == b->slot || art_clocks_incomplete ||
           art_clock_knows(a->before, b->slot, b->number) ||
           art_clock_knows(b->before, a->slot, a->number);
}
