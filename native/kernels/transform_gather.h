/* Bringing a part of an input into a window, as it is or transposed. */
#ifndef ART_KERNELS_TRANSFORM_GATHER_H
#define ART_KERNELS_TRANSFORM_GATHER_H

#include "kernels/transform_lookahead.h"
#include "kernels/transform_move.h"

enum { THIN = 7 }; /* a side up to this would leave most of a transposed block empty */

/* Copies a part of an input, in the input's own coordinates, to a buffer. */
ART_INLINE void gather(size_t bits, const art_matrix *matrix, const uint8_t *base, art_tile part,
                       window to, lookahead *ahead)
{
    const uint8_t *from = base + art_matrix_offset(matrix, part.line, part.position);
    const size_t stride = matrix->stride, strips = strips_in(part.length);
    if (matrix->order == ART_LINEAR) {
        const size_t bytes = (part.length * bits + 7) / 8;
        for (size_t line = 0; line < part.lines; line++, from += stride) {
            copy_bytes(to.base + line * to.line_pitch, from, bytes);
            if (ahead) advance(ahead, strips);
        }
        return;
    }
    for (size_t index = 0; index < strips; index++, from += stride) {
        const art_tile column = column_of(part, index);
        const size_t solid = solid_lines(matrix->order, column);
        uint8_t *buffer = to.base + index * to.strip_pitch;
        permute_strips(bits, matrix->order, false, buffer, from, solid);
        if (solid < column.lines) move_ragged(matrix, false, buffer, base, column);
        if (ahead) advance(ahead, column.lines);
    }
}

/* Whether a part of an input is best transposed an element at a time, which needs no padding. */
ART_INLINE bool is_thin(size_t bits, const art_matrix *matrix, art_tile part)
{
    return bits >= 8 && matrix->order == ART_LINEAR && art_min(part.lines, part.length) <= THIN;
}

/* Copies `count` elements of `size` bytes that lie at regular distances. */
ART_INLINE void copy_elements(size_t size, uint8_t *to, size_t to_step, const uint8_t *from,
                              size_t from_step, size_t count)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) memcpy(to + i * to_step, from + i * from_step, size);
}

/* Transposes an element at a time, along the longer side. */
ART_INLINE void transpose_elements(size_t size, uint8_t *to, size_t to_pitch, const uint8_t *from,
                                   size_t from_pitch, size_t lines, size_t length)
{
    if (lines < length) {
        for (size_t i = 0; i < lines; i++)
            copy_elements(size, to + i * size, to_pitch, from + i * from_pitch, size, length);
    } else {
        for (size_t i = 0; i < length; i++)
            copy_elements(size, to + i * to_pitch, size, from + i * size, from_pitch, lines);
    }
}

/* Transposes as many lines of 16 bytes as a vector has elements. Each round of zips rotates the
 * bits of (line, position) by one, so that in the end the two have changed places. */
ART_INLINE void transpose_vectors(size_t size, bool stream, uint8_t *to, size_t to_pitch,
                                  vu8 *vectors)
{
    const size_t count = 16 / size;
    ART_UNROLLED
    for (size_t round = count; round > 1; round /= 2) {
        vu8 zipped[16];
        ART_UNROLLED
        for (size_t i = 0; i < count / 2; i++)
            vu8_zip(&zipped[2 * i], vectors[i], vectors[i + count / 2], size);
        ART_UNROLLED
        for (size_t i = 0; i < count; i++) vectors[i] = zipped[i];
    }
    ART_UNROLLED
    for (size_t i = 0; i < count; i++)
        (stream ? vf32_stream : vf32_store)(to + i * to_pitch, (vf32)vectors[i]);
}

ART_INLINE void transpose_block(size_t bits, bool stream, uint8_t *to, size_t to_pitch,
                                const uint8_t *from, size_t from_pitch)
{
    vu8 vectors[16];
    if (bits >= 8) {
        const size_t count = 128 / bits;
        ART_UNROLLED
        for (size_t i = 0; i < count; i++)
            vectors[i] = vu8_load_strided(from + i * from_pitch, count * from_pitch);
        transpose_vectors(bits / 8, stream, to, to_pitch, vectors);
        return;
    }
    /* Two lines trade nibbles, which leaves a block of bytes for the even positions and one for
     * the odd. */
    vu8 odd[16];
    ART_UNROLLED
    for (size_t i = 0; i < 16; i++) {
        const vu16 first = (vu16)vu8_load_strided(from + 2 * i * from_pitch, 32 * from_pitch);
        const vu16 second =
            (vu16)vu8_load_strided(from + (2 * i + 1) * from_pitch, 32 * from_pitch);
        const vu16 trade = (first >> 4 ^ second) & 0x0F0F;
        vectors[i] = (vu8)(first ^ trade << 4);
        odd[i] = (vu8)(second ^ trade);
    }
    transpose_vectors(1, stream, to, 2 * to_pitch, vectors);
    transpose_vectors(1, stream, to + to_pitch, 2 * to_pitch, odd);
}

/* A block has enough lines to fill a vector once transposed, and 16 bytes of each. */
ART_INLINE size_t block_lines(size_t bits)
{
    return ART_VECTOR_BYTES * 8 / bits;
}

ART_INLINE size_t block_length(size_t bits)
{
    return 128 / bits;
}

/* Transposes whole blocks, all `lines` for one position before the next. */
ART_INLINE void transpose_blocks(size_t bits, bool stream, window to, window from, size_t lines,
                                 size_t length, lookahead *ahead)
{
    const bool large_steps = stream || bits < 16; /* each is worth its own prefetches */
    for (size_t position = 0; position < length; position += block_length(bits)) {
        uint8_t *out = to.base + position * to.line_pitch;
        const uint8_t *in =
            from.base + position / ART_STRIP * from.strip_pitch + position % ART_STRIP * bits / 8;
        for (size_t line = 0; line < lines; line += block_lines(bits))
            transpose_block(bits, stream, out + line * bits / 8, to.line_pitch,
                            in + line * from.line_pitch, from.line_pitch);
        if (large_steps) advance(ahead, lines * block_length(bits) / ART_STRIP);
    }
    if (!large_steps) advance(ahead, lines * length / ART_STRIP);
}

/* Transposes a band of the input's lines at a time. Only whole blocks come straight from the input:
 * at the edges, some bytes that mean nothing move from `spare` to the window. Streamed writes are
 * made several cache lines at a time; others leave the order to the reads. */
ART_INLINE void gather_crossed(size_t bits, bool stream, const art_matrix *matrix,
                               const uint8_t *base, art_tile part, window to, uint8_t *spare,
                               lookahead *ahead)
{
    if (is_thin(bits, matrix, part)) {
        const window from = own_window(bits, matrix, base, part);
        transpose_elements(bits / 8, to.base, to.line_pitch, from.base, from.line_pitch, part.lines,
                           part.length);
        return;
    }
    const size_t together = stream ? ART_STREAMED_BYTES * 8 / bits : block_lines(bits);
    const size_t band_lines = art_max(together, ART_STRIP);
    const bool readable =
        matrix->order == ART_STACKED ||
        (matrix->order == ART_LINEAR && !art_lines_collide(together, matrix->stride));
    for (size_t done = 0; done < part.lines; done += band_lines) {
        const art_tile band = {part.line + done, part.position,
                               art_min(band_lines, part.lines - done), part.length};
        window from = buffer_window(spare, matrix->order, bits, band_lines, part.length);
        if (readable && band.lines % block_lines(bits) == 0 &&
            band.length % block_length(bits) == 0)
            from = own_window(bits, matrix, base, band);
        else
            gather(bits, matrix, base, band, from, NULL);

        for (size_t line = 0; line < band.lines; line += together) {
            transpose_blocks(bits, stream, to, from, stream ? band.lines : together, band.length,
                             ahead);
            to.base += together * bits / 8;
            from.base += together * from.line_pitch;
        }
    }
}

#endif
