/* System options, of the process and of a context. They are stored, and change nothing here. */
#include <string.h>

#include "runtime/device.h"

static int64_t process_options[ACL_OPT_ENABLE_KERNEL_EARLY_START + 1];

void art_options_reset(void)
{
    memset(process_options, 0, sizeof process_options);
}

static aclError check_option(aclSysParamOpt opt, size_t count)
{
    return (unsigned)opt < count
               ? ACL_SUCCESS
               : art_fail(ACL_ERROR_INVALID_PARAM, "opt=%d, need 0 to %zu", (int)opt, count - 1);
}

static aclError check_value(aclSysParamOpt opt, int64_t value)
{
    const int most = opt == ACL_OPT_DETERMINISTIC ? 3 : 1;
    if (value >= 0 && value <= most) return ACL_SUCCESS;
    return art_fail(ACL_ERROR_RT_PARAM_INVALID, "value=%lld, need 0 to %d for opt=%d",
                    (long long)value, most, (int)opt);
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_TRY(check_option(opt, ART_CONTEXT_OPTIONS));
    ART_TRY(check_value(opt, value));
    art_context *context;
    ART_TRY(art_context_current(&context));
    context->options[opt].set = true;
    context->options[opt].value = value;
    return ACL_SUCCESS;
}

aclError aclrtCtxGetSysParamOpt(aclSysParamOpt opt, int64_t *value)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(value, ACL_ERROR_INVALID_PARAM);
    ART_TRY(check_option(opt, ART_CONTEXT_OPTIONS));
    art_context *context;
    ART_TRY(art_context_current(&context));
    if (!context->options[opt].set)
        return art_fail(ACL_ERROR_RT_SYSPARAMOPT_NOT_SET, "opt=%d was never set in this context",
                        (int)opt);
    *value = context->options[opt].value;
    return ACL_SUCCESS;
}

aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_TRY(check_option(opt, ART_COUNT(process_options)));
    ART_TRY(check_value(opt, value));
    process_options[opt] = value;
    return ACL_SUCCESS;
}

aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t *value)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(value, ACL_ERROR_INVALID_PARAM);
    ART_TRY(check_option(opt, ART_COUNT(process_options)));
    *value = process_options[opt];
    return ACL_SUCCESS;
}
