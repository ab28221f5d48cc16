/* The construction of plane rotations, with every step in binary32. */
#ifndef ART_KERNELS_GIVENS_H
#define ART_KERNELS_GIVENS_H

/* [c s; -s c] takes (a, b) to (r, 0). c and s can be recovered from z. */
typedef struct art_givens {
    float r, z, c, s;
} art_givens;

art_givens art_givens_for(float a, float b);

/* BLAS's `param`. The flag says which entries are stored and which are implied. */
typedef struct art_rotm_param {
    float flag, h11, h21, h12, h22;
} art_rotm_param;

enum {
    ART_ROTM_IDENTITY = -2,
    ART_ROTM_FULL = -1,
    ART_ROTM_OFF_DIAGONAL = 0, /* h11 = h22 = 1 */
    ART_ROTM_DIAGONAL = 1,     /* h21 = -1, h12 = 1 */
};

/* Fills in the implied entries. A flag other than FULL and OFF_DIAGONAL counts as DIAGONAL. */
art_rotm_param art_rotm_in_full(art_rotm_param param);

typedef struct art_modified_givens {
    float d1, d2, x1;
    art_rotm_param param;
} art_modified_givens;

/* An infinite d1 or d2 in the result is one that could not be rescaled. */
art_modified_givens art_modified_givens_for(float d1, float d2, float x1, float y1);

#endif
