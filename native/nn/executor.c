#include "nn/executor.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "nn/job.h"
#include "nn/types.h"
#include "runtime/soc.h"

typedef struct prepared_job {
    art_job job;
    bool repeatable;
} prepared_job;

static const art_handle_kind executor_kind = {"executor", "aclDestroyAclOpExecutor", NULL};

/* A call's objects. A scalar `other` has no tensor. */
typedef struct operands {
    const char *names[ART_OPERAND_COUNT];
    const art_tensor *tensors[ART_OPERAND_COUNT];
    aclDataType types[ART_OPERAND_COUNT];
    const art_scalar *scalar, *alpha;
} operands;

/* The order in which operators list their arguments. */
static const size_t argument_order[] = {ART_OPERAND_A, ART_OPERAND_B, ART_OPERAND_OUT};

static aclnnStatus look_up(const art_operator_call *call, operands *found)
{
    const bool in_place = call->form & ART_IN_PLACE, with_scalar = call->form & ART_WITH_SCALAR;
    const char *self = in_place ? "selfRef" : "self", *out = in_place ? self : "out";
    const struct {
        const char *name;
        const art_handle_kind *kind; /* NULL if this operator has no such argument */
        const void *handle;
    } arguments[] = {
        {self, &art_tensor_kind, call->self},
        {"other", with_scalar ? &art_scalar_kind : &art_tensor_kind, call->other},
        {"alpha", call->form & ART_WITH_ALPHA ? &art_scalar_kind : NULL, call->alpha},
        {out, &art_tensor_kind, call->out},
    };
    const void *objects[ART_COUNT(arguments)] = {0};
    for (size_t i = 0; i < ART_COUNT(arguments); i++) {
        if (!arguments[i].kind) continue;
        objects[i] = art_handle_get(arguments[i].kind, arguments[i].handle);
        if (objects[i]) continue;
        return art_nn_bad_handle(arguments[i].kind, arguments[i].name, arguments[i].handle);
    }
    *found = (operands){
        .names = {[ART_OPERAND_OUT] = out, [ART_OPERAND_A] = self, [ART_OPERAND_B] = "other"},
        .tensors = {[ART_OPERAND_OUT] = objects[3],
                    [ART_OPERAND_A] = objects[0],
                    [ART_OPERAND_B] = with_scalar ? NULL : objects[1]},
        .scalar = with_scalar ? objects[1] : NULL,
        .alpha = objects[2],
    };
    found->types[ART_OPERAND_OUT] = found->tensors[ART_OPERAND_OUT]->type;
    found->types[ART_OPERAND_A] = found->tensors[ART_OPERAND_A]->type;
    found->types[ART_OPERAND_B] =
        with_scalar ? found->scalar->type : found->tensors[ART_OPERAND_B]->type;
    return ACLNN_SUCCESS;
}

static aclnnStatus check_type(const char *name, aclDataType type, bool any_number,
                              art_number *number)
{
    if (!art_number_from_acl(type, number)) {
        return art_fail(ACLNN_ERR_PARAM_INVALID,
                        "%s has data type %d, need ACL_BOOL or an integer, floating-point or "
                        "complex type with arithmetic, such as ACL_FLOAT",
                        name, (int)type);
    }
    if (!any_number && (type == ACL_UINT16 || type == ACL_UINT32 || type == ACL_UINT64)) {
        return art_fail(ACLNN_ERR_PARAM_INVALID,
                        "%s has data type %s, but the only unsigned type allowed is ACL_UINT8",
                        name, art_number_name(*number));
    }
    if (!any_number && type == ACL_BF16 && !art_soc_is_a2_or_later(art_active_soc())) {
        return art_fail(ACLNN_ERR_PARAM_INVALID,
                        "%s has data type ACL_BF16, which %s lacks (ASCENDRT_SOC sets the chip)",
                        name, art_active_soc()->name);
    }
    return ACLNN_SUCCESS;
}

/* A scalar keeps the precision of the working type, so 0.1 is not first rounded to binary16. */
static void read_scalar(char *value, art_number working, const art_scalar *scalar, art_number type)
{
    const uint64_t environment = art_float_env_enter();
    art_convert_numbers(&art_elementwise_scalar, value, working, scalar->value, type, 1);
    art_float_env_leave(environment);
}

static aclnnStatus resolve_alpha(const art_scalar *alpha, art_job_request *request)
{
    art_number type;
    ART_TRY(check_type("alpha", alpha->type, true, &type));
    const art_number promoted = request->promoted, working = art_number_working(promoted);
    if (!art_can_cast(type, promoted == ART_NUMBER_BOOL ? ART_NUMBER_I64 : promoted)) {
        return art_fail(ACLNN_ERR_PARAM_INVALID,
                        "alpha has data type %s, which cannot be cast to the promoted type %s",
                        art_number_name(type), art_number_name(promoted));
    }
    read_scalar(request->alpha, working, alpha, type);

    /* Not only faster: a complex infinity times (1, 0) would gain a NaN. */
    char one[sizeof request->alpha];
    read_scalar(one, working, &(art_scalar){ACL_BOOL, {1}}, ART_NUMBER_BOOL);
    if (request->operation == ART_OPERATION_ADD_SCALED &&
        !memcmp(request->alpha, one, art_number_size(working))) {
        request->operation = ART_OPERATION_ADD;
    }
    return ACLNN_SUCCESS;
}

static aclnnStatus resolve_types(const operands *given, art_job_request *request)
{
    art_number types[ART_OPERAND_COUNT];
    for (size_t n = 0; n < ART_OPERAND_COUNT; n++) {
        const size_t i = argument_order[n];
        /* Addition has no list of output types: whatever the cast allows will do. */
        const bool any_number =
            (i == ART_OPERAND_B && given->scalar) || (i == ART_OPERAND_OUT && given->alpha);
        ART_TRY(check_type(given->names[i], given->types[i], any_number, &types[i]));
        request->operands[i].type = types[i];
    }
    const art_number a = types[ART_OPERAND_A], b = types[ART_OPERAND_B];
    request->promoted = given->scalar ? art_promote_with_scalar(a, b) : art_promote(a, b);
    if (given->scalar) {
        request->b_is_constant = true;
        read_scalar(request->constant, art_number_working(request->promoted), given->scalar, b);
    }
    if (given->alpha) ART_TRY(resolve_alpha(given->alpha, request));
    if (!art_can_cast(request->promoted, types[ART_OPERAND_OUT])) {
        return art_fail(ACLNN_ERR_PARAM_INVALID,
                        "the promoted type %s cannot be cast to %s, the data type of %s",
                        art_number_name(request->promoted), art_number_name(types[ART_OPERAND_OUT]),
                        given->names[ART_OPERAND_OUT]);
    }
    return ACLNN_SUCCESS;
}

typedef struct list_text {
    char text[ART_ELEMENTWISE_MAX_RANK * 22 + 3];
} list_text;

static list_text show(const int64_t *values, size_t count)
{
    list_text list = {"["};
    size_t used = 1;
    for (size_t i = 0; i < count; i++) {
        used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s%" PRId64,
                                 i ? ", " : "", values[i]);
    }
    list.text[used] = ']';
    return list;
}

static aclnnStatus check_shape(const char *name, const art_tensor *tensor)
{
    if (tensor->rank > ART_ELEMENTWISE_MAX_RANK) {
        return art_fail(ACLNN_ERR_PARAM_INVALID, "%s has rank %zu, need <= %d", name, tensor->rank,
                        ART_ELEMENTWISE_MAX_RANK);
    }
    size_t count = 1;
    bool negative = false;
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        negative |= tensor->dims[axis] < 0;
        count = art_size_mul(count, (size_t)tensor->dims[axis]);
    }
    if (negative || count > INT64_MAX) {
        return art_fail(ACLNN_ERR_PARAM_INVALID,
                        "%s has shape %s, need sizes >= 0 whose product fits in 64 bits", name,
                        show(tensor->dims, tensor->rank).text);
    }
    return ACLNN_SUCCESS;
}

/* The size along an axis of a shape of `rank` axes, with which the tensor's last axes align. */
static int64_t aligned_dim(const art_tensor *tensor, size_t axis, size_t rank)
{
    return axis + tensor->rank >= rank ? tensor->dims[axis + tensor->rank - rank] : 1;
}

static aclnnStatus resolve_shapes(const operands *given, art_job_request *request)
{
    const art_tensor *a = given->tensors[ART_OPERAND_A], *out = given->tensors[ART_OPERAND_OUT];
    const art_tensor *b = given->tensors[ART_OPERAND_B] ? given->tensors[ART_OPERAND_B] : a;
    ART_TRY(check_shape(given->names[ART_OPERAND_A], a));
    ART_TRY(check_shape(given->names[ART_OPERAND_B], b));
    ART_TRY(check_shape(given->names[ART_OPERAND_OUT], out));
    const size_t rank = request->rank = art_max(a->rank, b->rank);
    int64_t shape[ART_ELEMENTWISE_MAX_RANK];
    for (size_t axis = 0; axis < rank; axis++) {
        const int64_t a_dim = aligned_dim(a, axis, rank), b_dim = aligned_dim(b, axis, rank);
        if (a_dim != b_dim && a_dim != 1 && b_dim != 1) {
            return art_fail(ACLNN_ERR_PARAM_INVALID,
                            "%s has shape %s and other has shape %s, which do not broadcast",
                            given->names[ART_OPERAND_A], show(a->dims, a->rank).text,
                            show(b->dims, b->rank).text);
        }
        shape[axis] = a_dim == 1 ? b_dim : a_dim;
        request->dims[axis] = (size_t)shape[axis];
    }
    if (out->rank != rank || memcmp(out->dims, shape, rank * sizeof shape[0]) != 0) {
        return art_fail(ACLNN_ERR_PARAM_INVALID, "%s has shape %s, need the broadcast shape %s",
                        given->names[ART_OPERAND_OUT], show(out->dims, out->rank).text,
                        show(shape, rank).text);
    }

    for (size_t i = 0; i < ART_OPERAND_COUNT; i++) {
        const art_tensor *tensor = given->tensors[i];
        if (!tensor) continue;
        art_operand *operand = &request->operands[i];
        *operand = (art_operand){given->names[i], operand->type, tensor->data, tensor->offset, {0}};
        for (size_t axis = 0; axis < tensor->rank; axis++) {
            if (tensor->dims[axis] == 1) continue;
            operand->strides[axis + rank - tensor->rank] = tensor->strides[axis];
        }
    }
    return ACLNN_SUCCESS;
}

aclnnStatus art_operator_prepare(const art_operator_call *call)
{
    if (!call->workspaceSize) return art_fail(ACLNN_ERR_PARAM_NULLPTR, "workspaceSize is NULL");
    if (!call->executor) return art_fail(ACLNN_ERR_PARAM_NULLPTR, "executor is NULL");
    operands given = {0};
    art_job_request request = {.operation = call->operation};
    ART_TRY(look_up(call, &given));
    ART_TRY(resolve_types(&given, &request));
    ART_TRY(resolve_shapes(&given, &request));

    art_job job;
    if (!art_job_plan(&job, &request)) {
        const art_tensor *out = given.tensors[ART_OPERAND_OUT];
        return art_fail(ACLNN_ERR_PARAM_INVALID,
                        "%s has shape %s and strides %s, need an address for each element",
                        given.names[ART_OPERAND_OUT], show(out->dims, out->rank).text,
                        show(out->strides, out->rank).text);
    }
    void *handle;
    prepared_job *prepared = art_handle_new(&executor_kind, sizeof *prepared, &handle);
    if (!prepared)
        return art_fail(ACLNN_ERR_INNER_CREATE_EXECUTOR, "no host memory for an executor");
    prepared->job = job;
    *call->workspaceSize = 0;
    *call->executor = handle;
    return ACLNN_SUCCESS;
}

aclnnStatus art_operator_launch(aclOpExecutor *executor, aclrtStream stream)
{
    const prepared_job *prepared = art_handle_get(&executor_kind, executor);
    if (!prepared) {
        const aclnnStatus status = art_nn_bad_handle(&executor_kind, "executor", executor);
        return art_fail(status,
                        "an executor runs once, unless aclSetAclOpExecutorRepeatable says so");
    }
    const art_job job = prepared->job;
    if (!prepared->repeatable) art_nn_destroy(&executor_kind, "executor", executor);
    return art_job_submit(&job, stream) ? ACLNN_ERR_RUNTIME_ERROR : ACLNN_SUCCESS;
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor *executor)
{
    ART_ENTER(ACLNN_ERR_INNER);
    prepared_job *prepared = art_handle_get(&executor_kind, executor);
    if (!prepared) return art_nn_bad_handle(&executor_kind, "executor", executor);
    prepared->repeatable = true;
    return ACLNN_SUCCESS;
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor *executor)
{
    ART_ENTER(ACLNN_ERR_INNER);
    ART_REQUIRE(executor, ACLNN_ERR_PARAM_NULLPTR);
    return art_nn_destroy(&executor_kind, "executor", executor);
}
