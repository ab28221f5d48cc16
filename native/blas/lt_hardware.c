/* The transforms for which the vendor's library returns SUCCESS without the documented result. */
#include "blas/lt.h"
#include "runtime/gate.h"

static bool is_e5m2(const art_lt_operand *operand)
{
    return operand->layout.type == ACL_FLOAT8_E5M2;
}

static bool is_bf16(const art_lt_operand *operand)
{
    return operand->layout.type == ACL_BF16;
}

static bool is_col32(const art_lt_operand *operand)
{
    return operand->layout.order == ACLBLASLT_ORDER_COL32;
}

static bool is_transposed_col32(const art_lt_operand *operand)
{
    return is_col32(operand) && art_lt_is_transposed(operand);
}

static bool is_padded_col32(const art_lt_operand *operand)
{
    const int64_t strip = art_lt_is_fp4(operand) ? ART_STRIP / 2 : ART_STRIP;
    return is_col32(operand) && !art_lt_is_transposed(operand) && operand->layout.ld > strip;
}

static bool exceeds_32_bits(const art_lt_operand *operand)
{
    const art_lt_layout *layout = &operand->layout;
    return (layout->rows | layout->cols | (uint64_t)layout->ld) > UINT32_MAX;
}

/* The vendor compiles only some combinations of types. */
static const char *missing_types(const art_lt_request *request)
{
    const art_lt_operand *a = &request->operands[ART_LT_A], *c = &request->operands[ART_LT_C];
    const art_lt_operand *b = &request->operands[ART_LT_B];
    if ((art_lt_is_plain_float(a) && is_e5m2(c)) || (is_e5m2(a) && art_lt_is_plain_float(c)))
        return "computes nothing between ACL_FLOAT8_E5M2 and ACL_FLOAT, ACL_FLOAT16 or ACL_BF16";
    if (request->count <= ART_LT_B || b->layout.type == a->layout.type) return NULL;
    const bool fp4_with_bf16 = (art_lt_is_fp4(a) && is_bf16(b)) || (is_bf16(a) && art_lt_is_fp4(b));
    if (fp4_with_bf16 && art_lt_a_or_c_is_fp4(request)) return NULL;
    return "computes nothing when the type of B differs from that of A";
}

/* The device has a table for one permuted order only: the first of C's, A's and B's. */
static const char *wrong_permutation(const art_lt_request *request)
{
    const art_lt_operand *first = &request->operands[ART_LT_C];
    for (size_t i = 0; i < request->count; i++) {
        const art_lt_operand *operand = &request->operands[i];
        if (!art_lt_is_permuted(operand)) continue;
        if (!art_lt_is_permuted(first)) first = operand;
        if (operand->layout.order != first->layout.order && !art_lt_is_transposed(operand))
            return "gives wrong values when one call has both COL4_4R2_8C and COL32_2R_4R4";
    }
    return NULL;
}

static const char *wrong_addresses(const art_lt_request *request)
{
    const art_lt_operand *a = &request->operands[ART_LT_A], *b = &request->operands[ART_LT_B];
    const art_lt_layout *c = &request->operands[ART_LT_C].layout;
    if (request->count > ART_LT_B && is_transposed_col32(b) && c->rows > 32)
        return "gives wrong values from row 32 on when B is a transposed COL32 matrix";
    if (is_transposed_col32(a) && c->rows > 4096)
        return "gives wrong values from row 4096 on when A is a transposed COL32 matrix";
    if (c->rows > 1) return NULL;
    if (c->cols > 4096)
        return "gives wrong values or faults when C is one row of more than 4096 columns";
    if (c->cols > 1 && is_transposed_col32(a))
        return "gives wrong values when C is one row and A is a transposed COL32 matrix";
    if (c->cols > 32 && art_lt_count(request, is_padded_col32))
        return "gives wrong values when C is one row of more than 32 columns and a COL32 operand "
               "has more than the least LD";
    return NULL;
}

void art_lt_warn_of_hardware(const art_lt_request *request)
{
    art_vendor_has(ART_ON_950);
    const char *defect = missing_types(request);
    if (!defect && art_lt_count(request, exceeds_32_bits))
        defect = "keeps only 32 bits of ROWS, COLS and LD";
    if (!defect)
        defect = art_lt_count(request, art_lt_is_permuted) ? wrong_permutation(request)
                                                           : wrong_addresses(request);
    if (defect) art_hardware_differs("the vendor's library %s", defect);
}
