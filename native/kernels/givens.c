#include "kernels/givens.h"

#include <math.h>
#include <stdbool.h>

/* Not hypotf, whose last bit depends on the C library. */
static float hypotenuse(float a, float b)
{
    return isinf(a) || isinf(b) ? INFINITY : (float)sqrt((double)a * a + (double)b * b);
}

art_givens art_givens_for(float a, float b)
{
    if (a == 0 && b == 0) return (art_givens){.c = 1};
    const bool a_leads = fabsf(a) > fabsf(b);
    const float r = copysignf(hypotenuse(a, b), a_leads ? a : b), c = a / r, s = b / r;
    if (a_leads) return (art_givens){r, s, c, s};
    return (art_givens){r, c == 0 ? 1 : 1 / c, c, s};
}

static void store_implied_entries(art_rotm_param *h)
{
    if (h->flag == ART_ROTM_OFF_DIAGONAL) {
        h->h11 = h->h22 = 1;
    } else {
        h->h21 = -1;
        h->h12 = 1;
    }
    h->flag = ART_ROTM_FULL;
}

art_rotm_param art_rotm_in_full(art_rotm_param param)
{
    if (param.flag != ART_ROTM_FULL) store_implied_entries(&param);
    return param;
}

/* The factor for the next step that brings the weight `d` into range, or 1 if there is none.
 * The bounds are those of the reference BLAS, which are not quite powers of two. */
static float rescaling(float d)
{
    if (d == 0 || !isfinite(d)) return 1;
    if (fabsf(d) <= 5.96046e-8F) return 1 / 4096.0F;
    return fabsf(d) >= 1.67772e7F ? 4096 : 1;
}

/* Every step stores the implied entries again, even over scaled ones. The reference BLAS and the
 * vendor both do that, and programs compare with them. */
static art_modified_givens rescaled(art_modified_givens m)
{
    for (float g; (g = rescaling(m.d1)) != 1;) {
        store_implied_entries(&m.param);
        m.d1 /= g * g;
        m.x1 *= g;
        m.param.h11 *= g;
        m.param.h12 *= g;
    }
    for (float g; (g = rescaling(m.d2)) != 1;) {
        store_implied_entries(&m.param);
        m.d2 /= g * g;
        m.param.h21 *= g;
        m.param.h22 *= g;
    }
    return m;
}

art_modified_givens art_modified_givens_for(float d1, float d2, float x1, float y1)
{
    const art_modified_givens null = {.param.flag = ART_ROTM_FULL};
    const float p1 = d1 * x1, p2 = d2 * y1, q1 = p1 * x1, q2 = p2 * y1;
    if (d1 < 0) return null;
    if (p2 == 0) return (art_modified_givens){d1, d2, x1, {.flag = ART_ROTM_IDENTITY}};
    if (fabsf(q1) > fabsf(q2)) {
        const art_rotm_param h = {ART_ROTM_OFF_DIAGONAL, .h21 = -y1 / x1, .h12 = p2 / p1};
        const float u = 1 - h.h12 * h.h21;
        return u > 0 ? rescaled((art_modified_givens){d1 / u, d2 / u, x1 * u, h}) : null;
    }
    if (q2 < 0) return null;
    const art_rotm_param h = {ART_ROTM_DIAGONAL, .h11 = p1 / p2, .h22 = x1 / y1};
    const float u = 1 + h.h11 * h.h22;
    return rescaled((art_modified_givens){d2 / u, d1 / u, y1 * u, h});
}
