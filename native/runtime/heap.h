/* Where device and pinned memory comes from, and which allocation an address belongs to.
 *
 * An arena is one mapping cut into equal slots; a large allocation has an arena to itself. A freed
 * block keeps its record, and its address is not reused for a while, so that mistakes have a name.
 */
#ifndef ART_RUNTIME_HEAP_H
#define ART_RUNTIME_HEAP_H

#include "os/list.h"
#include "runtime/call.h"

/* The checker poisons only so much of an allocation, since that makes the system back it. */
enum { ART_POISONED_BYTES = 64 << 20 };

typedef enum art_memory_kind {
    ART_DEVICE_MEMORY,
    ART_MANAGED_MEMORY,
    ART_PINNED_MEMORY
} art_memory_kind;

typedef enum art_block_state {
    ART_BLOCK_UNUSED,
    ART_BLOCK_LIVE,
    ART_BLOCK_FREED,
    ART_BLOCK_RECLAIMED, /* went with its device */
} art_block_state;

typedef struct art_block {
    art_link link; /* among the live blocks, those that a kernel holds, or the free slots */
    struct art_arena *arena;
    char *base;
    size_t size;   /* as requested */
    size_t padded; /* what the hardware would reserve */
    uint64_t serial;
    uint64_t freed_after; /* the newest task at that time */
    uint32_t holders;     /* the program, and each task that names it */
    art_block_state state;
    int device;
    bool internal; /* a handle's workspace */
    art_site allocated_at, freed_at;
    void *note; /* the checker's */
} art_block;

typedef struct art_arena {
    art_link link;
    char *base; /* what the program sees */
    char *view; /* the same bytes for the library; under the checker, another address */
    size_t size, slot_size, slot_count;
    size_t slots_used, slots_held;
    art_memory_kind kind;
    int size_class;  /* negative for a single large block */
    bool forgotten;  /* from before a reset, and waiting for its last holder */
    art_link opened; /* the checker's */
    art_block blocks[];
} art_arena;

/* A block of `padded` bytes with one holder and nothing else filled in, or NULL. An `internal` one
 * is seldom touched, so it gets no pages in advance. */
art_block *art_heap_take(art_memory_kind kind, size_t padded, bool internal);

/* The last holder to let go makes the slot reusable. */
void art_block_release(art_block *block);

art_arena *art_arena_find(const void *address);

/* The block, in any state, whose slot holds the address; NULL for memory that is not ours. */
art_block *art_block_find(const void *address);

/* Where the library itself may touch `address` of this block. */
static inline char *art_block_view(const art_block *block, const void *address)
{
    return block->arena->view + ((const char *)address - block->arena->base);
}

/* Forgets every arena. With `discard`, each is unmapped once nothing holds a block of it. */
void art_heap_reset(bool discard);

#endif
