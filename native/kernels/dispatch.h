/* Kernel tables, one per instruction set.
 *
 * A family of kernels is a struct of function pointers. `family_scalar.c` fills `family_scalar` in
 * plain C11. `family_simd.c` fills ART_VARIANT(family), and is compiled once per instruction set.
 * Callers index ART_VARIANTS(family) with art_active_isa(). */
#ifndef ART_KERNELS_DISPATCH_H
#define ART_KERNELS_DISPATCH_H

#define ART_JOIN_(a, b) a##_##b
#define ART_JOIN(a, b) ART_JOIN_(a, b)
#define ART_VARIANT(name) ART_JOIN(name, ART_ISA)

#define ART_DECLARE_VARIANTS(type, family) \
    extern const type family##_scalar, family##_baseline, family##_avx2, family##_avx512

#if !ART_VECTOR_KERNELS
#define ART_VARIANTS(family) {&family##_scalar}
#elif defined(__x86_64__)
#define ART_VARIANTS(family) \
    {&family##_scalar, &family##_baseline, &family##_avx2, &family##_avx512}
#else
#define ART_VARIANTS(family) {&family##_scalar, &family##_baseline}
#endif

#endif
