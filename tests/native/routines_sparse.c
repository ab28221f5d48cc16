#include <math.h>

#include "cann_ops_sparse.h"
#include "routines.h"

typedef enum solver { GPSV, GTSV_INTERLEAVED, GTSV2, GTSV2_NOPIVOT, GTSV2_STRIDED, SOLVERS } solver;
enum { DS, DL, D, DU, DW, DIAGONALS };

typedef struct systems {
    int m, count, stride; /* from one system to the next; 1 if they are interleaved */
    float *diagonals[DIAGONALS], *x;
} systems;

static void *workspace(size_t size)
{
    return array_of(ACL_UINT8, size ? size : 1);
}

static aclsparseStatus_t solve(aclsparseHandle_t h, solver chosen, const systems *s)
{
    float *ds = s->diagonals[DS], *dl = s->diagonals[DL], *d = s->diagonals[D];
    float *du = s->diagonals[DU], *dw = s->diagonals[DW], *x = s->x;
    const int m = s->m, n = s->count, ld = s->stride;
    size_t size;
    switch (chosen) {
    case GPSV:
        OK(aclsparseSgpsvInterleavedBatch_bufferSizeExt(h, 0, m, ds, dl, d, du, dw, x, n, &size));
        return aclsparseSgpsvInterleavedBatch(h, 0, m, ds, dl, d, du, dw, x, n, workspace(size));
    case GTSV_INTERLEAVED:
        OK(aclsparseSgtsvInterleavedBatch_bufferSizeExt(h, 0, m, dl, d, du, x, n, &size));
        return aclsparseSgtsvInterleavedBatch(h, 0, m, dl, d, du, x, n, workspace(size));
    case GTSV2:
        OK(aclsparseSgtsv2_bufferSizeExt(h, m, n, dl, d, du, x, ld, &size));
        return aclsparseSgtsv2(h, m, n, dl, d, du, x, ld, workspace(size));
    case GTSV2_NOPIVOT:
        OK(aclsparseSgtsv2Nopivot_bufferSizeExt(h, m, n, dl, d, du, x, ld, &size));
        return aclsparseSgtsv2Nopivot(h, m, n, dl, d, du, x, ld, workspace(size));
    default:
        OK(aclsparseSgtsv2StridedBatch_bufferSizeExt(h, m, dl, d, du, x, n, ld, &size));
        return aclsparseSgtsv2StridedBatch(h, m, dl, d, du, x, n, ld, workspace(size));
    }
}

static size_t place(const systems *s, int system, int row)
{
    return (size_t)(s->stride == 1 ? row * s->count + system : system * s->stride + row);
}

static void check_residuals(const systems *s, bool one_matrix, const float *right)
{
    for (int system = 0; system < s->count; system++) {
        for (int row = 0; row < s->m; row++) {
            double sum = 0;
            for (int k = DS, column = row - D; k < DIAGONALS; k++, column++)
                if (s->diagonals[k] && column >= 0 && column < s->m)
                    sum += s->diagonals[k][place(s, one_matrix ? 0 : system, row)] *
                           s->x[place(s, system, column)];
            CHECK(fabs(sum - right[place(s, system, row)]) < 1e-4);
        }
    }
}

static void solver_case(aclsparseHandle_t handle, solver chosen, int m, int count)
{
    const bool one_matrix = chosen == GTSV2 || chosen == GTSV2_NOPIVOT;
    systems s = {.m = chosen >= GTSV2 && m < 3 ? 3 : m, .count = count, .stride = 1};
    if (one_matrix) s.stride = s.m + (int)pick(3);
    if (chosen == GTSV2_STRIDED)
        for (s.stride = 8; s.stride < s.m;) s.stride *= 2;
    const size_t size = place(&s, count - 1, s.m - 1) + 1;
    const size_t diagonal_size = one_matrix ? (size_t)s.m : size;
    for (int k = chosen == GPSV ? DS : DL; k <= (chosen == GPSV ? DW : DU); k++)
        s.diagonals[k] = array_of(ACL_FLOAT, diagonal_size);
    for (size_t i = 0; i < diagonal_size; i++) s.diagonals[D][i] += 12; /* so that it dominates */
    s.x = array_of(ACL_FLOAT, size);
    const float *right = memcpy(array_of(ACL_FLOAT, size), s.x, size * sizeof(float));
    OK(solve(handle, chosen, &s));
    end_case();
    check_residuals(&s, one_matrix, right);
}

void sparse_cases(aclrtStream stream)
{
    aclsparseHandle_t handle = NULL;
    OK(aclsparseCreate(&handle));
    OK(aclsparseSetStream(handle, stream));
    for (solver chosen = GPSV; chosen < SOLVERS; chosen++) {
        for (int i = 1; i <= 40; i++) {
            const int m = i <= 8 ? i : ragged(70);
            solver_case(handle, chosen, m, ragged(70));
        }
        solver_case(handle, chosen, 61, 1031);
        solver_case(handle, chosen, 9001, 3);
    }
    OK(aclsparseDestroy(handle));
}
