/* Moving strips between memory and tile buffers, whatever their elements mean. */
#ifndef ART_KERNELS_TRANSFORM_MOVE_H
#define ART_KERNELS_TRANSFORM_MOVE_H

#include "kernels/simd_bytes.h"
#include "kernels/transform.h"

enum { CACHE_LINE = ART_CACHE_LINE };

/* Calls an inline function with the element's bits as a constant first argument. */
#define WITH_BITS(format, function, ...)       \
    switch (art_format_bits(format)) {         \
    case 4: function(4, __VA_ARGS__); break;   \
    case 8: function(8, __VA_ARGS__); break;   \
    case 16: function(16, __VA_ARGS__); break; \
    default: function(32, __VA_ARGS__); break; \
    }

/* Whole strips at regular distances, in a buffer or in the matrix itself. */
typedef struct window {
    uint8_t *base;
    size_t line_pitch, strip_pitch;
} window;

ART_INLINE size_t strip_bytes(size_t bits)
{
    return ART_STRIP / 8 * bits;
}

ART_INLINE size_t strips_in(size_t length)
{
    return (length + ART_STRIP - 1) / ART_STRIP;
}

/* An odd number of cache lines, so that a walk with this pitch uses every cache set. */
ART_INLINE size_t padded(size_t bytes)
{
    return ((bytes + CACHE_LINE - 1) / CACHE_LINE | 1) * CACHE_LINE;
}

/* A window on the matrix itself, which is linear or stacked. */
ART_INLINE window own_window(size_t bits, const art_matrix *matrix, const uint8_t *base,
                             art_tile part)
{
    uint8_t *first = (uint8_t *)base + art_matrix_offset(matrix, part.line, part.position);
    if (matrix->order == ART_LINEAR) return (window){first, matrix->stride, strip_bytes(bits)};
    return (window){first, strip_bytes(bits), matrix->stride};
}

/* A buffer that is contiguous the way that `matrix` is: along lines, or down columns of strips. */
ART_INLINE window buffer_window(uint8_t *buffer, art_order order, size_t bits, size_t lines,
                                size_t length)
{
    const size_t strip = strip_bytes(bits);
    if (order == ART_LINEAR) return (window){buffer, padded(strips_in(length) * strip), strip};
    return (window){buffer, strip, padded(lines * strip)};
}

ART_INLINE void copy_strip(size_t bits, uint8_t *to, const uint8_t *from)
{
    if (strip_bytes(bits) < ART_VECTOR_BYTES) {
        memcpy(to, from, strip_bytes(bits));
        return;
    }
    ART_UNROLLED
    for (size_t at = 0; at < strip_bytes(bits); at += ART_VECTOR_BYTES)
        vf32_store(to + at, vf32_load(from + at));
}

/* Copies from `piece` to 2 * `piece` bytes. */
ART_INLINE void copy_ends(size_t piece, uint8_t *to, const uint8_t *from, size_t bytes)
{
    memcpy(to, from, piece);
    memcpy(to + bytes - piece, from + bytes - piece, piece);
}

/* memcpy, without the call that would cost more than a short run does. */
ART_INLINE void copy_bytes(uint8_t *to, const uint8_t *from, size_t bytes)
{
    if (bytes >= ART_VECTOR_BYTES) {
        const size_t last = bytes - ART_VECTOR_BYTES;
        for (size_t at = 0; at < last; at += ART_VECTOR_BYTES) {
            vf32_store(to + at, vf32_load(from + at));
            __asm__("" : "+r"(at)); /* or the compiler turns this loop into the call */
        }
        vf32_store(to + last, vf32_load(from + last));
    } else if (bytes >= 32) {
        copy_ends(32, to, from, bytes);
    } else if (bytes >= 16) {
        copy_ends(16, to, from, bytes);
    } else if (bytes >= 8) {
        copy_ends(8, to, from, bytes);
    } else if (bytes >= 4) {
        copy_ends(4, to, from, bytes);
    } else if (bytes >= 2) {
        copy_ends(2, to, from, bytes);
    } else if (bytes) {
        *to = *from;
    }
}

/* Writes `count` elements, and keeps the other half of a last FP4 byte. */
ART_INLINE void write_elements(size_t bits, uint8_t *to, const uint8_t *from, size_t count)
{
    const size_t bytes = count * bits / 8;
    copy_bytes(to, from, bytes);
    if (count * bits % 8) to[bytes] = (uint8_t)((to[bytes] & 0xF0U) | (from[bytes] & 0x0FU));
}

/* Writes the whole cache lines among `bytes` past the cache. */
ART_INLINE void stream_bytes(uint8_t *to, const uint8_t *from, size_t bytes)
{
    size_t at = -(uintptr_t)to % CACHE_LINE;
    if (at > bytes) at = bytes;
    copy_bytes(to, from, at);
    for (; at + CACHE_LINE <= bytes; at += CACHE_LINE) {
        ART_UNROLLED
        for (size_t i = 0; i < CACHE_LINE; i += ART_VECTOR_BYTES)
            vf32_stream(to + at + i, vf32_load(from + at + i));
    }
    copy_bytes(to + at, from + at, bytes - at);
}

/* Two strips in a row to one pair of ART_PAIRED. */
ART_INLINE void pair_strips(size_t bits, uint8_t *to, const uint8_t *from)
{
    const size_t strip = strip_bytes(bits);
    ART_UNROLLED
    for (size_t at = 0; at < strip; at += 16) {
        vu8x16 both[2] = {vu8x16_load(from + at), vu8x16_load(from + strip + at)};
        if (bits < 32) vu8x16_zip(both, both[0], both[1], bits / 2);
        vu8x16_store(to + 2 * at, both[0]);
        vu8x16_store(to + 2 * at + 16, both[1]);
    }
}

/* The reverse: n zips of 2^n items bring them back, so n - 1 undo one. */
ART_INLINE void unpair_strips(size_t bits, uint8_t *to, const uint8_t *from)
{
    const size_t strip = strip_bytes(bits);
    ART_UNROLLED
    for (size_t at = 0; at < strip; at += 16) {
        vu8x16 both[2] = {vu8x16_load(from + 2 * at), vu8x16_load(from + 2 * at + 16)};
        ART_UNROLLED
        for (size_t items = 32 / bits; items > 1; items /= 2)
            vu8x16_zip(both, both[0], both[1], bits / 2);
        vu8x16_store(to + at, both[0]);
        vu8x16_store(to + strip + at, both[1]);
    }
}

/* How many of a column's lines lie in whole periods of a tiled order, with no padding between. */
ART_INLINE size_t solid_lines(art_order order, art_tile column)
{
    return column.length < ART_STRIP ? 0 : column.lines & -art_order_period(order);
}

/* Puts `lines` solid strips into a tiled order, or takes them out of it. */
ART_INLINE void permute_strips(size_t bits, art_order order, bool into, uint8_t *to,
                               const uint8_t *from, size_t lines)
{
    const size_t strip = strip_bytes(bits);
    if (order == ART_STACKED) {
        copy_bytes(to, from, lines * strip);
    } else if (order == ART_PAIRED) {
        for (size_t at = 0; at < lines * strip; at += 2 * strip)
            (into ? pair_strips : unpair_strips)(bits, to + at, from + at);
    } else {
        for (size_t first = 0; first < lines; first += 32) {
            ART_UNROLLED
            for (size_t line = 0; line < 32; line += 2) {
                const uint8_t *pair = from + (first + art_shuffled_line(line)) * strip;
                copy_strip(2 * bits, to + (first + line) * strip, pair);
            }
        }
    }
}

/* Moves the lines of a column that are not solid, a contiguous run at a time. `to` is the matrix
 * and `from` holds the column's strips if `into`, and the other way round if not. */
static void move_ragged(const art_matrix *matrix, bool into, uint8_t *to, const uint8_t *from,
                        art_tile column)
{
    const art_matrix layout = *matrix; /* which no store can change */
    const size_t bits = art_format_bits(layout.format), run = art_order_run(layout.order);
    for (size_t done = 0; done < column.length; done += run) {
        const size_t count = art_min(run, column.length - done);
        const size_t first = art_matrix_offset(&layout, 0, column.position + done);
        for (size_t line = solid_lines(layout.order, column); line < column.lines; line++) {
            const size_t buffered = (line * ART_STRIP + done) * bits / 8;
            const size_t stored = first + art_matrix_offset(&layout, column.line + line, 0);
            if (into)
                write_elements(bits, to + stored, from + buffered, count);
            else
                copy_bytes(to + buffered, from + stored, (count * bits + 7) / 8);
        }
    }
}

/* The `index`th column of strips in a tile. */
ART_INLINE art_tile column_of(art_tile tile, size_t index)
{
    const size_t left = tile.length - index * ART_STRIP;
    tile.position += index * ART_STRIP;
    tile.length = left < ART_STRIP ? left : ART_STRIP;
    return tile;
}

#endif
