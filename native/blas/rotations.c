/* Plane rotations: applying them, and constructing them. */
#include <math.h>

#include "blas/vectors.h"
#include "kernels/formats.h"
#include "kernels/givens.h"

static art_map rotation(art_shape shape, float c, float s)
{
    return (art_map){ART_MAP_ROT, shape, {c, s, -s, c}};
}

typedef struct srot_args {
    art_shape shape;
    float c, s;
} srot_args;

static void run_srot(const void *args, void *const *data)
{
    srot_args rot = *(const srot_args *)args;
    if (data[2]) memcpy(&rot.c, data[2], sizeof rot.c);
    if (data[3]) memcpy(&rot.s, data[3], sizeof rot.s);
    const art_map map = rotation(rot.shape, rot.c, rot.s);
    art_map_apply(&map, data[0], data[1]);
}

static aclblasStatus_t check_last_offset(int n, const char *name, int increment)
{
    const int64_t offset = (int64_t)(n - 1) * increment;
    if (offset >= INT32_MIN && offset <= INT32_MAX) return BLAS_OK;
    return art_fail(BLAS_INVALID, "n=%d and %s=%d, need (n - 1) * %s to fit 32 bits", n, name,
                    increment, name);
}

aclblasStatus_t aclblasSrot(aclblasHandle_t handle, int n, float *x, int incx, float *y, int incy,
                            const float *c, const float *s)
{
    ART_ENTER(BLAS_INTERNAL);
    art_vendor_has(ART_ON_950);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    if (n <= 0) return BLAS_OK;
    ART_REQUIRE(x, BLAS_INVALID);
    ART_REQUIRE(y, BLAS_INVALID);
    ART_REQUIRE(c, BLAS_INVALID);
    ART_REQUIRE(s, BLAS_INVALID);
    ART_TRY(check_last_offset(n, "incx", incx));
    ART_TRY(check_last_offset(n, "incy", incy));

    srot_args rot = {.shape = {ART_FLOAT, n, incx, incy}};
    const art_span spans[] = {
        art_span_x(&rot.shape, ART_UPDATE, x),
        art_span_y(&rot.shape, ART_UPDATE, y),
        art_blas_read_or_span("c", c, &rot.c),
        art_blas_read_or_span("s", s, &rot.s),
    };
    return art_blas_queue(handle, BLAS_INTERNAL, ART_WORK(run_srot, rot, spans));
}

static aclblasStatus_t fetch_widened(const char *name, art_element element, const void *from,
                                     float *to)
{
    uint16_t code = 0;
    void *place = element == ART_FLOAT ? (void *)to : (void *)&code;
    if (art_blas_fetch(name, from, place, art_element_size(element))) return BLAS_INTERNAL;
    if (element != ART_FLOAT)
        *to = element == ART_HALF ? art_widen_f16(code) : art_widen_bf16(code);
    return BLAS_OK;
}

aclblasStatus_t aclblasRotEx(aclblasHandle_t handle, int n, void *x, aclDataType xType, int incx,
                             void *y, aclDataType yType, int incy, const void *c, const void *s,
                             aclDataType csType, aclDataType executionType)
{
    ART_ENTER(BLAS_INTERNAL);
    art_vendor_has(ART_ON_950);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_BLAS_NEED(n, >=, 0);
    ART_BLAS_NEED(incx, !=, 0);
    ART_BLAS_NEED(incy, !=, 0);
    if (n == 0) return BLAS_OK;
    ART_REQUIRE(x, BLAS_INVALID);
    ART_REQUIRE(y, BLAS_INVALID);
    ART_REQUIRE(c, BLAS_INVALID);
    ART_REQUIRE(s, BLAS_INVALID);
    ART_BLAS_NEED_TYPE(executionType, ACL_FLOAT);
    art_element element;
    ART_TRY(art_blas_element_of("xType", xType, &element));
    ART_BLAS_NEED_TYPE(yType, xType);
    ART_BLAS_NEED_TYPE(csType, xType);
    float cosine = 0, sine = 0;
    ART_TRY(fetch_widened("c", element, c, &cosine));
    ART_TRY(fetch_widened("s", element, s, &sine));

    const art_map map = rotation((art_shape){element, n, incx, incy}, cosine, sine);
    const art_span spans[] = {art_span_x(&map.shape, ART_UPDATE, x),
                              art_span_y(&map.shape, ART_UPDATE, y)};
    return art_blas_queue(handle, BLAS_INTERNAL, ART_WORK(art_run_map_xy, map, spans));
}

/* n adjacent floats, not n complex numbers: programs allocate no more than that. */
aclblasStatus_t aclblasCsrot(aclblasHandle_t handle, int64_t n, aclblasComplex *x, int64_t incx,
                             aclblasComplex *y, int64_t incy, float c, float s)
{
    ART_ENTER(BLAS_NO_MEMORY);
    art_vendor_has(ART_ON_A2);
    (void)incx, (void)incy;
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_BLAS_NEED(n, >=, 0);
    if (n > 0) ART_REQUIRE(x, BLAS_INVALID);
    if (n > 0) ART_REQUIRE(y, BLAS_INVALID);

    const art_map map = rotation((art_shape){ART_FLOAT, n, 1, 1}, c, s);
    const art_span spans[] = {art_span_x(&map.shape, ART_UPDATE, x),
                              art_span_y(&map.shape, ART_UPDATE, y)};
    return art_blas_run(handle, ART_BLAS_TEMPORARY, ART_WORK(art_run_map_xy, map, spans));
}

aclblasStatus_t aclblasSrotm(aclblasHandle_t handle, int n, float *x, int incx, float *y, int incy,
                             const float *param)
{
    ART_ENTER(BLAS_FAILED);
    art_vendor_has(ART_ON_A2 | ART_ON_950);
    ART_TRY(art_blas_check_handle(handle, BLAS_UNINITIALIZED));
    if (n <= 0) return BLAS_OK;
    ART_REQUIRE(x, BLAS_INVALID);
    ART_REQUIRE(y, BLAS_INVALID);
    ART_REQUIRE(param, BLAS_INVALID);
    ART_BLAS_NEED(incx, !=, 0);
    ART_BLAS_NEED(incy, !=, 0);
    art_rotm_param h;
    ART_TRY(art_blas_read_host("param", param, &h, sizeof h));
    if (h.flag == ART_ROTM_IDENTITY) return BLAS_OK;

    h = art_rotm_in_full(h);
    const art_map map = {ART_MAP_ROT, {ART_FLOAT, n, incx, incy}, {h.h11, h.h12, h.h21, h.h22}};
    const art_span spans[] = {art_span_x(&map.shape, ART_UPDATE, x),
                              art_span_y(&map.shape, ART_UPDATE, y)};
    return art_blas_queue(handle, BLAS_FAILED, ART_WORK(art_run_map_xy, map, spans));
}

/* Gives INVALID_VALUE unless the arguments are all on the device or all on the host. */
static aclblasStatus_t check_one_place(const art_span *spans, size_t count)
{
    const bool on_device = art_blas_on_device(spans[0].base);
    for (size_t i = 1; i < count; i++) {
        if (art_blas_on_device(spans[i].base) == on_device) continue;
        return art_fail(BLAS_INVALID,
                        "%s is on the device and %s on the host, need all in one place",
                        spans[on_device ? 0 : i].name, spans[on_device ? i : 0].name);
    }
    return BLAS_OK;
}

static float get(const void *from)
{
    float value;
    memcpy(&value, from, sizeof value);
    return value;
}

static void put(void *to, float value)
{
    memcpy(to, &value, sizeof value);
}

static void run_srotg(const void *args, void *const *data)
{
    (void)args;
    const art_givens g = art_givens_for(get(data[0]), get(data[1]));
    put(data[0], g.r);
    put(data[1], g.z);
    put(data[2], g.c);
    put(data[3], g.s);
}

aclblasStatus_t aclblasSrotg(aclblasHandle_t handle, float *a, float *b, float *c, float *s)
{
    ART_ENTER(BLAS_FAILED);
    art_vendor_has(ART_ON_A2 | ART_ON_950);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_REQUIRE(a, BLAS_INVALID);
    ART_REQUIRE(b, BLAS_INVALID);
    ART_REQUIRE(c, BLAS_INVALID);
    ART_REQUIRE(s, BLAS_INVALID);
    const art_span spans[] = {
        art_span_bytes("a", ART_UPDATE, a, sizeof *a),
        art_span_bytes("b", ART_UPDATE, b, sizeof *b),
        art_span_bytes("c", ART_WRITE, c, sizeof *c),
        art_span_bytes("s", ART_WRITE, s, sizeof *s),
    };
    ART_TRY(check_one_place(spans, ART_COUNT(spans)));
    if (art_blas_on_device(a)) {
        const art_work work = {.run = run_srotg, .spans = spans, .span_count = ART_COUNT(spans)};
        return art_blas_queue(handle, BLAS_FAILED, &work);
    }
    const uint64_t environment = art_float_env_enter();
    run_srotg(NULL, (void *[]){a, b, c, s});
    art_float_env_leave(environment);
    return BLAS_OK;
}

/* Returns false, and stores nothing, where the vendor's rescaling would never end. */
static bool srotmg(void *const *data)
{
    const art_modified_givens m =
        art_modified_givens_for(get(data[0]), get(data[1]), get(data[2]), get(data[3]));
    if (m.param.flag != ART_ROTM_IDENTITY && (isinf(m.d1) || isinf(m.d2))) return false;
    put(data[0], m.d1);
    put(data[1], m.d2);
    put(data[2], m.x1);
    memcpy(data[4], &m.param, sizeof m.param);
    return true;
}

static void run_srotmg(const void *args, void *const *data)
{
    (void)args;
    if (srotmg(data)) return;
    art_hardware_differs("d1 or d2 is infinite, so every result is NaN here, but the vendor's "
                         "library never finishes rescaling it");
    for (int i = 0; i < 3; i++) put(data[i], NAN);
    const art_rotm_param unusable = {ART_ROTM_FULL, NAN, NAN, NAN, NAN};
    memcpy(data[4], &unusable, sizeof unusable);
}

aclblasStatus_t aclblasSrotmg(aclblasHandle_t handle, float *d1, float *d2, float *x1,
                              const float *y1, float *param)
{
    ART_ENTER(BLAS_FAILED);
    art_vendor_has(ART_ON_950);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_REQUIRE(d1, BLAS_INVALID);
    ART_REQUIRE(d2, BLAS_INVALID);
    ART_REQUIRE(x1, BLAS_INVALID);
    ART_REQUIRE(y1, BLAS_INVALID);
    ART_REQUIRE(param, BLAS_INVALID);
    const art_span spans[] = {
        art_span_bytes("d1", ART_UPDATE, d1, sizeof *d1),
        art_span_bytes("d2", ART_UPDATE, d2, sizeof *d2),
        art_span_bytes("x1", ART_UPDATE, x1, sizeof *x1),
        art_span_bytes("y1", ART_READ, y1, sizeof *y1),
        art_span_bytes("param", ART_WRITE, param, sizeof(art_rotm_param)),
    };
    ART_TRY(check_one_place(spans, ART_COUNT(spans)));
    if (art_blas_on_device(d1)) {
        const art_work work = {.run = run_srotmg, .spans = spans, .span_count = ART_COUNT(spans)};
        return art_blas_queue(handle, BLAS_FAILED, &work);
    }
    const uint64_t environment = art_float_env_enter();
    const bool finished = srotmg((void *[]){d1, d2, x1, (void *)y1, param});
    art_float_env_leave(environment);
    if (finished) return BLAS_OK;
    return art_fail(BLAS_INVALID, "d1=%g and d2=%g, need finite weights", get(d1), get(d2));
}
