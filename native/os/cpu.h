/* What the processor offers. */
#ifndef ART_OS_CPU_H
#define ART_OS_CPU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In the order of ART_VARIANTS. NEON is the baseline of aarch64. */
typedef enum art_isa { ART_ISA_SCALAR, ART_ISA_BASELINE, ART_ISA_AVX2, ART_ISA_AVX512 } art_isa;

/* The widest instruction set that both this build and this processor have. */
art_isa art_cpu_best_isa(void);

/* The processors that this process may use, affinity and container quota considered. */
unsigned art_cpu_count(void);

/* Switches to round-to-nearest with subnormals and no traps; returns what to restore. */
uint64_t art_float_env_enter(void);
void art_float_env_leave(uint64_t saved);

#endif
