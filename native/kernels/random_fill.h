/* The generator, in plain C11. Its loops run over a batch and have no branches, so the vector
 * variants are this same source, vectorised by the compiler. */
#ifndef ART_KERNELS_RANDOM_FILL_H
#define ART_KERNELS_RANDOM_FILL_H

#include <math.h>

#include "kernels/formats.h"
#include "kernels/random.h"

enum { BATCH_BLOCKS = 64, BATCH_WORDS = 4 * BATCH_BLOCKS };

static void philox_batch(const art_random *random, uint32_t words[BATCH_WORDS])
{
    uint32_t x0[BATCH_BLOCKS], x1[BATCH_BLOCKS], x2[BATCH_BLOCKS], x3[BATCH_BLOCKS];
    for (size_t i = 0; i < BATCH_BLOCKS; i++) {
        const uint64_t low = random->counter[0] + i, high = random->counter[1] + (low < i);
        x0[i] = (uint32_t)low;
        x1[i] = (uint32_t)(low >> 32);
        x2[i] = (uint32_t)high;
        x3[i] = (uint32_t)(high >> 32);
    }
    uint32_t key0 = (uint32_t)random->key, key1 = (uint32_t)(random->key >> 32);
    for (int round = 0; round < 10; round++, key0 += 0x9E3779B9U, key1 += 0xBB67AE85U) {
        for (size_t i = 0; i < BATCH_BLOCKS; i++) {
            const uint64_t left = (uint64_t)x0[i] * 0xD2511F53U;
            const uint64_t right = (uint64_t)x2[i] * 0xCD9E8D57U;
            x0[i] = (uint32_t)(right >> 32) ^ x1[i] ^ key0;
            x1[i] = (uint32_t)right;
            x2[i] = (uint32_t)(left >> 32) ^ x3[i] ^ key1;
            x3[i] = (uint32_t)left;
        }
    }
    for (size_t i = 0; i < BATCH_BLOCKS; i++) {
        words[4 * i] = x0[i];
        words[4 * i + 1] = x1[i];
        words[4 * i + 2] = x2[i];
        words[4 * i + 3] = x3[i];
    }
}

static inline float widen(art_number type, uint64_t bits)
{
    if (type == ART_NUMBER_F16) return art_widen_f16((uint16_t)bits);
    if (type == ART_NUMBER_BF16) return art_widen_bf16((uint16_t)bits);
    return art_float_from_bits((uint32_t)bits);
}

static inline uint32_t narrow(art_number type, float value)
{
    if (type == ART_NUMBER_F16) return art_narrow_f16(value);
    if (type == ART_NUMBER_BF16) return art_narrow_bf16(value);
    return art_float_bits(value);
}

static inline void put(char *values, size_t index, size_t size, uint64_t bits)
{
    if (size == 2) memcpy(values + 2 * index, &(uint16_t){(uint16_t)bits}, 2);
    if (size == 4) memcpy(values + 4 * index, &(uint32_t){(uint32_t)bits}, 4);
    if (size == 8) memcpy(values + 8 * index, &bits, 8);
}

static inline double polynomial(double x, const double *coefficients, size_t count)
{
    double sum = coefficients[0];
#pragma GCC unroll 10
    for (size_t i = 1; i < count; i++) sum = sum * x + coefficients[i];
    return sum;
}

/* ln x = e ln 2 + 2 atanh((m - 1) / (m + 1)) for x = m 2^e. Good to 1e-10. */
static inline double logarithm(double x)
{
    static const double series[] = {1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11,
                                    1.0 / 9,  1.0 / 7,  1.0 / 5,  1.0 / 3,  1};
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const int exponent = (int)(bits >> 52) - 1022;
    bits = (bits & ((UINT64_C(1) << 52) - 1)) | UINT64_C(1022) << 52;
    double mantissa;
    memcpy(&mantissa, &bits, sizeof mantissa);
    const double ratio = (mantissa - 1) / (mantissa + 1);
    return exponent * 0.6931471805599453 + 2 * ratio * polynomial(ratio * ratio, series, 10);
}

/* Replaces each q with the normal quantile of 0.5 + q, by Acklam's approximation. Good to 2e-9. */
static void normal_quantiles(double q[BATCH_WORDS])
{
    static const double centre_top[] = {-3.969683028665376e+01, 2.209460984245205e+02,
                                        -2.759285104469687e+02, 1.383577518672690e+02,
                                        -3.066479806614716e+01, 2.506628277459239e+00};
    static const double centre_bottom[] = {-5.447609879822406e+01, 1.615858368580409e+02,
                                           -1.556989798598866e+02, 6.680131188771972e+01,
                                           -1.328068155288572e+01, 1};
    static const double tail_top[] = {-7.784894002430293e-03, -3.223964580411365e-01,
                                      -2.400758277161838e+00, -2.549732539343734e+00,
                                      4.374664141464968e+00,  2.938163982698783e+00};
    static const double tail_bottom[] = {7.784695709041462e-03, 3.224671290700398e-01,
                                         2.445134137142996e+00, 3.754408661907416e+00, 1};
    /* The one value in twenty that lies in a tail is set aside for the costlier formula. */
    double tails[BATCH_WORDS];
    uint8_t places[BATCH_WORDS];
    size_t count = 0;
    for (size_t i = 0; i < BATCH_WORDS; i++) {
        tails[count] = q[i];
        places[count] = (uint8_t)i;
        count += fabs(q[i]) > 0.47575;
    }
    for (size_t i = 0; i < BATCH_WORDS; i++) {
        const double square = q[i] * q[i];
        q[i] = q[i] * polynomial(square, centre_top, 6) / polynomial(square, centre_bottom, 6);
    }
    for (size_t i = 0; i < count; i++) {
        const double root = sqrt(-2 * logarithm(0.5 - fabs(tails[i])));
        const double size = polynomial(root, tail_top, 6) / polynomial(root, tail_bottom, 5);
        tails[i] = copysign(size, tails[i]);
    }
    for (size_t i = 0; i < count; i++) q[places[i]] = tails[i];
}

static void fill_bits(const art_random *random, char *bytes, const uint32_t *words, size_t count)
{
    const double threshold = widen(random->type, random->first) * 0x1p32;
    for (size_t i = 0; i < count; i += 8) {
        unsigned byte = 0;
        for (size_t bit = 0; bit < 8; bit++) {
            byte |= (unsigned)((i + bit < count) & (words[i + bit] >= threshold)) << bit;
        }
        bytes[i / 8] = (char)byte;
    }
}

static void fill_integers(const art_random *random, char *values, const uint32_t *words,
                          size_t count)
{
    const size_t size = art_number_size(random->type);
    /* With its sign bit flipped, a signed number is ordered like an unsigned one. */
    const bool is_signed = random->type == ART_NUMBER_I32 || random->type == ART_NUMBER_I64;
    const uint64_t sign = is_signed ? (uint64_t)1 << (8 * size - 1) : 0;
    const uint64_t low = random->first ^ sign, high = random->second ^ sign;
    const uint64_t range = high > low ? high - low : 1;
    for (size_t i = 0; i < count; i++) {
        const uint64_t step = size == 4 ? words[i] * range >> 32
                                        : (words[2 * i] | (uint64_t)words[2 * i + 1] << 32) % range;
        put(values, i, size, random->first + step);
    }
}

static inline void fill_floats(const art_random *random, art_number type, char *values,
                               const uint32_t *words, size_t count)
{
    const size_t size = art_number_size(type);
    const float first = widen(type, random->first), second = widen(type, random->second);
    if (random->distribution == ART_RANDOM_UNIFORM) {
        const double range = second > first ? (double)second - first : 0;
        const uint32_t lowest = (uint32_t)random->first;
        for (size_t i = 0; i < count; i++) {
            const uint32_t bits = narrow(type, (float)(first + range * (words[i] * 0x1p-32)));
            /* What rounds up to the open end makes up for the half step that `first` lacks. */
            put(values, i, size, widen(type, bits) < second ? bits : lowest);
        }
        return;
    }
    /* 0.954... is the probability of lying within two standard deviations. */
    const double share = random->distribution == ART_RANDOM_TRUNCATED ? 0.9544997361036416 : 1;
    double q[BATCH_WORDS];
    for (size_t i = 0; i < BATCH_WORDS; i++) q[i] = share * ((words[i] + 0.5) * 0x1p-32 - 0.5);
    normal_quantiles(q);
    for (size_t i = 0; i < count; i++) {
        put(values, i, size, narrow(type, (float)(first + second * q[i])));
    }
}

static void fill(const art_random *random, void *result, size_t begin, size_t end)
{
    const size_t per_batch = BATCH_BLOCKS * art_random_values_per_block(random);
    const size_t size = art_number_size(random->type);
    art_random next = *random;
    art_random_advance(&next, begin);
    for (size_t at = begin; at < end; at += per_batch) {
        uint32_t words[BATCH_WORDS];
        philox_batch(&next, words);
        art_random_advance(&next, per_batch);
        const size_t count = end - at < per_batch ? end - at : per_batch;
        if (next.distribution == ART_RANDOM_DROPOUT) {
            fill_bits(&next, (char *)result + at / 8, words, count);
        } else if (next.type == ART_NUMBER_F32) { /* a constant type, for a tighter loop */
            fill_floats(&next, ART_NUMBER_F32, (char *)result + at * size, words, count);
        } else if (next.type == ART_NUMBER_F16 || next.type == ART_NUMBER_BF16) {
            fill_floats(&next, next.type, (char *)result + at * size, words, count);
        } else {
            fill_integers(&next, (char *)result + at * size, words, count);
        }
    }
}

#endif
