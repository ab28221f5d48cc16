/* Size arithmetic that saturates: an overflow gives SIZE_MAX, which no allocation can hold. */
#ifndef ART_OS_SIZE_H
#define ART_OS_SIZE_H

#include <stddef.h>
#include <stdint.h>

#define ART_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t art_size_add(size_t a, size_t b)
{
    size_t sum;
    return __builtin_add_overflow(a, b, &sum) ? SIZE_MAX : sum;
}

static inline size_t art_size_mul(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static inline size_t art_ceil_div(size_t a, size_t b)
{
    return a / b + (a % b != 0);
}

static inline size_t art_round_up(size_t size, size_t multiple)
{
    return art_size_mul(art_ceil_div(size, multiple), multiple);
}

static inline size_t art_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t art_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* Also right for INT64_MIN. */
static inline size_t art_magnitude(int64_t value)
{
    return value < 0 ? 0 - (size_t)value : (size_t)value;
}

#endif
