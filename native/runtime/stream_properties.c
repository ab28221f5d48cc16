/* A stream's id, priority, flags and attributes. */
#include "runtime/state.h"
#include "runtime/stream.h"

aclError aclrtStreamGetId(aclrtStream stream, int32_t *streamId)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(streamId, ACL_ERROR_INVALID_PARAM);
    art_stream *found;
    ART_TRY(art_stream_named(stream, &found));
    *streamId = (int32_t)found->id;
    return ACL_SUCCESS;
}

aclError aclrtStreamGetPriority(aclrtStream stream, uint32_t *priority)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(priority, ACL_ERROR_INVALID_PARAM);
    art_stream *found;
    ART_TRY(art_stream_in_reach(stream, &found));
    *priority = found->priority;
    return ACL_SUCCESS;
}

aclError aclrtStreamGetFlags(aclrtStream stream, uint32_t *flags)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(flags, ACL_ERROR_INVALID_PARAM);
    art_stream *found;
    ART_TRY(art_stream_in_reach(stream, &found));
    *flags = found->flags;
    return ACL_SUCCESS;
}

static aclError set_failure_mode(aclrtStream handle, uint64_t mode)
{
    ART_TRY(art_check_stream_exists(handle));
    art_stream *stream;
    ART_TRY(art_stream_named(handle, &stream));
    if (stream->flags & ACL_STREAM_DEVICE_USE_ONLY)
        return art_fail_unrecorded(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                                   "an ACL_STREAM_DEVICE_USE_ONLY stream has no failure mode");
    ART_TRY(art_check_context());
    const bool stop = mode & ACL_STOP_ON_FAILURE;
    if (stop == stream->stops_on_failure) return ACL_SUCCESS;
    if (!stop)
        return art_fail_unrecorded(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                                   "mode=%llu, but ACL_STOP_ON_FAILURE cannot be taken back",
                                   (unsigned long long)mode);
    ART_TRY(art_check_stream_owner(handle));
    stream->stops_on_failure = stream->context->stops_on_failure = true;
    return ACL_SUCCESS;
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    return set_failure_mode(stream, mode);
}

static aclError check_attribute(aclrtStream handle, aclrtStreamAttr type,
                                const aclrtStreamAttrValue *value)
{
    ART_REQUIRE(value, ACL_ERROR_INVALID_PARAM);
    ART_TRY(art_check_stream_handle(handle));
    if (type >= ACL_STREAM_ATTR_FAILURE_MODE && type <= ACL_STREAM_ATTR_PRIORITY)
        return ACL_SUCCESS;
    return art_fail(ACL_ERROR_RT_PARAM_INVALID, "stmAttrType=%d is not an aclrtStreamAttr",
                    (int)type);
}

static uint32_t *plain_attribute(art_stream *stream, aclrtStreamAttr type)
{
    if (type == ACL_STREAM_ATTR_FLOAT_OVERFLOW_CHECK) return &stream->overflow_switch;
    if (type == ACL_STREAM_ATTR_USER_CUSTOM_TAG) return &stream->tag;
    return type == ACL_STREAM_ATTR_CACHE_OP_INFO ? &stream->cache_switch : &stream->priority;
}

aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType,
                                 aclrtStreamAttrValue *value)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_TRY(check_attribute(stream, stmAttrType, value));
    if (stmAttrType == ACL_STREAM_ATTR_FAILURE_MODE)
        return set_failure_mode(stream, value->failureMode);
    art_stream *found;
    ART_TRY(art_stream_named(stream, &found));
    *plain_attribute(found, stmAttrType) = stmAttrType == ACL_STREAM_ATTR_PRIORITY
                                               ? art_clamp_priority(value->streamPriority)
                                               : value->reserve[0];
    return ACL_SUCCESS;
}

aclError aclrtGetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType,
                                 aclrtStreamAttrValue *value)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_TRY(check_attribute(stream, stmAttrType, value));
    art_stream *found;
    ART_TRY(art_stream_named(stream, &found));
    *value = (aclrtStreamAttrValue){.reserve = {stmAttrType == ACL_STREAM_ATTR_FAILURE_MODE
                                                    ? found->stops_on_failure
                                                    : *plain_attribute(found, stmAttrType)}};
    return ACL_SUCCESS;
}

aclError aclrtGetThreadLastTaskId(uint32_t *taskId)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(taskId, ACL_ERROR_INVALID_PARAM);
    *taskId = art_self.memory.last_task;
    return ACL_SUCCESS;
}
