/* The chips that ascendrt can pose as. */
#ifndef ART_RUNTIME_SOC_H
#define ART_RUNTIME_SOC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ART_ARCH_A2 = 2201, ART_ARCH_950 = 3510 };

typedef struct art_soc {
    const char *name;
    uint32_t arch, cube_cores, vector_cores, unified_buffer;
    uint32_t memory_gib, l2_mib;
} art_soc;

static inline bool art_soc_is_a2_or_later(const art_soc *soc)
{
    return soc->arch == ART_ARCH_A2 || soc->arch == ART_ARCH_950;
}

/* NULL past the last. */
const art_soc *art_soc_at(size_t index);

/* Ignores case. NULL for an unknown name. */
const art_soc *art_soc_find(const char *name);

/* The chip that ASCENDRT_SOC selects. Needs the runtime lock. */
const art_soc *art_active_soc(void);

#endif
