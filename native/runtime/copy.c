/* Copies and fills. */
#include "runtime/copy.h"

#include <string.h>

#include "os/parallel.h"
#include "runtime/memory.h"
#include "runtime/stream.h"

enum {
    PARALLEL_PIECE = 1 << 20,
    PARALLEL_FROM = 2 << 20,
    MAX_HEIGHT = 5242880,
    MAX_WIDTH = 5000000
};

/* A fill has no source. */
typedef struct move {
    art_copy shape;
    int value;
    size_t rows_per_item, items_per_row;
} move;

static void move_piece(const move *job, size_t row, size_t offset, size_t bytes)
{
    char *to = (char *)job->shape.dst + row * job->shape.dst_pitch + offset;
    if (job->shape.src)
        memmove(to, (const char *)job->shape.src + row * job->shape.src_pitch + offset, bytes);
    else
        memset(to, job->value, bytes);
}

static void move_item(void *context, size_t item)
{
    const move *job = context;
    const size_t first = item / job->items_per_row * job->rows_per_item;
    const size_t offset = item % job->items_per_row * PARALLEL_PIECE;
    for (size_t row = first; row < art_min(first + job->rows_per_item, job->shape.rows); row++)
        move_piece(job, row, offset, art_min(PARALLEL_PIECE, job->shape.width - offset));
}

static bool overlaps(const art_copy *shape)
{
    const uintptr_t to = (uintptr_t)shape->dst;
    const uintptr_t from = (uintptr_t)shape->src;
    return shape->src && to < from + shape->rows * shape->src_pitch &&
           from < to + shape->rows * shape->dst_pitch;
}

/* data[1] is the second span, or the staged source, or NULL for a fill. */
static void run_move(const void *args, void *const *data)
{
    move job = *(const move *)args;
    job.shape.dst = data[0];
    job.shape.src = data[1];
    if (job.shape.width * job.shape.rows < PARALLEL_FROM || overlaps(&job.shape)) {
        for (size_t row = 0; row < job.shape.rows; row++) move_piece(&job, row, 0, job.shape.width);
        return;
    }
    job.items_per_row = art_ceil_div(job.shape.width, PARALLEL_PIECE);
    job.rows_per_item = art_max(1, PARALLEL_PIECE / job.shape.width);
    art_parallel_for(art_ceil_div(job.shape.rows, job.rows_per_item) * job.items_per_row, move_item,
                     &job);
}

static art_task *copy_task(const art_copy *copy)
{
    const move args = {.shape = *copy};
    const art_span spans[] = {
        art_span_strided("dst", ART_WRITE | ART_HOST_OK, copy->dst, copy->width, copy->dst_pitch,
                         copy->rows),
        art_span_strided("src", ART_READ | ART_COPIED | ART_HOST_OK, copy->src, copy->width,
                         copy->src_pitch, copy->rows),
    };
    return art_task_new(&art_library_task, ART_WORK(run_move, args, spans));
}

/* Writes `count` bytes from the task's temporary memory if it has any, and else `value`. */
static art_task *write_task(const char *argument, void *dst, size_t count, int value,
                            size_t temporary_bytes)
{
    const move args = {.shape = art_flat_copy(dst, NULL, count), .value = value};
    const art_span span = art_span_bytes(argument, ART_WRITE | ART_HOST_OK, dst, count);
    return art_task_new(&art_library_task,
                        &(art_work){run_move, &args, sizeof args, &span, 1, temporary_bytes});
}

/* Unlike a routine, a copy that is given bad memory fails in the call. */
static aclError queue(aclrtStream handle, art_task *task)
{
    if (!task) return ACL_ERROR_RT_MEMORY_ALLOCATION;
    art_stream *stream;
    const aclError status = art_stream_usable(handle, &stream);
    if (!status) return task->failure ? art_run_on_host(task) : art_enqueue(stream, task);
    art_task_free(task);
    return status;
}

aclError art_check_copy(const art_copy *copy)
{
    art_task *task = copy_task(copy);
    if (!task || task->failure) return art_run_on_host(task);
    art_task_free(task);
    return ACL_SUCCESS;
}

aclError art_copy_now(const art_copy *copy)
{
    return art_run_on_host(copy_task(copy));
}

aclError art_copy_async(const art_copy *copy, aclrtMemcpyKind direction, aclrtStream stream)
{
    const bool pageable =
        art_classify(copy->dst) == ART_PAGEABLE || art_classify(copy->src) == ART_PAGEABLE;
    if (!pageable || direction == ACL_MEMCPY_DEVICE_TO_DEVICE)
        return queue(stream, copy_task(copy));
    ART_TRY(art_synchronize(stream));
    return art_copy_now(copy);
}

static const char *const kind_names[] = {"HOST_TO_HOST", "HOST_TO_DEVICE", "DEVICE_TO_HOST",
                                         "DEVICE_TO_DEVICE"};

/* Replaces *kind with the direction that the copy takes. */
static aclError resolve(const art_copy *copy, aclrtMemcpyKind *kind)
{
    static const char *const class_names[] = {
        [ART_PAGEABLE] = "pageable host", [ART_PINNED] = "pinned host", [ART_ON_DEVICE] = "device"};
    const art_pointer_class from = art_classify(copy->src);
    const art_pointer_class to = art_classify(copy->dst);
    const unsigned actual = (to == ART_ON_DEVICE ? 1U : 0) | (from == ART_ON_DEVICE ? 2U : 0);
    /* The vendor cannot tell where pageable memory is, so there it takes the caller's word. */
    const unsigned unknown = (to == ART_PAGEABLE ? 1U : 0) | (from == ART_PAGEABLE ? 2U : 0);
    if (!unknown || *kind == ACL_MEMCPY_DEFAULT) *kind = (aclrtMemcpyKind)actual;
    if (((*kind ^ actual) & ~unknown) == 0) return ACL_SUCCESS;
    return art_fail(
        ACL_ERROR_RT_PARAM_INVALID,
        "kind=ACL_MEMCPY_%s, but src is %s memory and dst is %s memory; need ACL_MEMCPY_%s",
        kind_names[*kind], class_names[from], class_names[to], kind_names[actual]);
}

static aclError check_pointers_and_kind(const void *dst, const void *src, aclrtMemcpyKind kind)
{
    ART_REQUIRE(dst, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(src, ACL_ERROR_INVALID_PARAM);
    if ((unsigned)kind <= ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE) return ACL_SUCCESS;
    return art_fail(
        ACL_ERROR_INVALID_PARAM,
        "kind=%d, need a direction, ACL_MEMCPY_DEFAULT or ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE",
        (int)kind);
}

static aclError check_count(size_t count, const char *limit_name, size_t limit)
{
    return count <= limit ? ACL_SUCCESS
                          : art_fail(ACL_ERROR_RT_PARAM_INVALID, "count=%zu, need at most %s=%zu",
                                     count, limit_name, limit);
}

aclError aclrtMemcpy(void *dst, size_t destMax, const void *src, size_t count, aclrtMemcpyKind kind)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    if (!count) return ACL_SUCCESS;
    ART_TRY(check_pointers_and_kind(dst, src, kind));
    ART_TRY(check_count(count, "destMax", destMax));
    if (dst == src) return ACL_SUCCESS;
    ART_TRY(art_check_context());
    const art_copy copy = art_flat_copy(dst, src, count);
    return art_copy_now(&copy);
}

static aclError queue_staged(void *dst, const void *src, size_t count, aclrtStream stream)
{
    if (art_is_device_memory(src) || !art_is_device_memory(dst))
        return art_fail(ACL_ERROR_RT_PARAM_INVALID, "kind=ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE needs "
                                                    "src in host memory and dst in device memory");
    ART_TRY(art_check_stream_usable(stream));
    art_task *task = write_task("dst", dst, count, 0, count);
    if (!task || task->failure) return queue(stream, task);
    const art_copy staging = art_flat_copy(task->data[1], src, count);
    const aclError status = art_copy_now(&staging);
    if (!status) return queue(stream, task);
    art_task_free(task);
    return status;
}

aclError aclrtMemcpyAsync(void *dst, size_t destMax, const void *src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    if (!count) return ACL_SUCCESS;
    ART_TRY(check_pointers_and_kind(dst, src, kind));
    ART_TRY(art_check_stream_handle(stream));
    ART_TRY(check_count(count, "destMax", destMax));
    ART_TRY(art_check_context());
    if (kind == ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE) return queue_staged(dst, src, count, stream);
    const art_copy copy = art_flat_copy(dst, src, count);
    ART_TRY(resolve(&copy, &kind));
    if (kind == ACL_MEMCPY_HOST_TO_HOST)
        return art_fail_unrecorded(
            ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "src and dst are both host memory, which only aclrtMemcpy copies");
    return dst == src ? ACL_SUCCESS : art_copy_async(&copy, kind, stream);
}

static aclError check_2d_arguments(const art_copy *copy, aclrtMemcpyKind kind)
{
    ART_TRY(check_pointers_and_kind(copy->dst, copy->src, ACL_MEMCPY_DEFAULT));
    if (copy->width > copy->dst_pitch || copy->width > copy->src_pitch)
        return art_fail(ACL_ERROR_INVALID_PARAM,
                        "width=%zu, need at most dpitch=%zu and spitch=%zu", copy->width,
                        copy->dst_pitch, copy->src_pitch);
    if (kind >= ACL_MEMCPY_HOST_TO_DEVICE && kind <= ACL_MEMCPY_DEFAULT) return ACL_SUCCESS;
    return art_fail(ACL_ERROR_INVALID_PARAM,
                    "kind=%d, need a direction with a device in it, or ACL_MEMCPY_DEFAULT",
                    (int)kind);
}

static aclError check_2d_size(const art_copy *copy)
{
    if (copy->rows <= MAX_HEIGHT && copy->width <= MAX_WIDTH) return ACL_SUCCESS;
    return art_fail(ACL_ERROR_RT_PARAM_INVALID, "height=%zu and width=%zu, need at most %d and %d",
                    copy->rows, copy->width, MAX_HEIGHT, MAX_WIDTH);
}

aclError aclrtMemcpy2d(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                       size_t height, aclrtMemcpyKind kind)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    if (!width || !height) return ACL_SUCCESS;
    const art_copy copy = {dst, src, width, height, dpitch, spitch};
    ART_TRY(check_2d_arguments(&copy, kind));
    ART_TRY(check_2d_size(&copy));
    if (kind == ACL_MEMCPY_DEVICE_TO_DEVICE)
        return art_fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                        "kind=ACL_MEMCPY_DEVICE_TO_DEVICE needs aclrtMemcpy2dAsync");
    ART_TRY(art_check_context());
    ART_TRY(resolve(&copy, &kind));
    if (kind != ACL_MEMCPY_HOST_TO_DEVICE && kind != ACL_MEMCPY_DEVICE_TO_HOST)
        return art_fail(
            ACL_ERROR_RT_PARAM_INVALID,
            "src and dst make this a %s copy; need one in host and one in device memory",
            kind_names[kind]);
    return art_copy_now(&copy);
}

aclError aclrtMemcpy2dAsync(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                            size_t height, aclrtMemcpyKind kind, aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    if (!width || !height) return ACL_SUCCESS;
    const art_copy copy = {dst, src, width, height, dpitch, spitch};
    ART_TRY(check_2d_arguments(&copy, kind));
    ART_TRY(art_check_stream_exists(stream));
    ART_TRY(check_2d_size(&copy));
    ART_TRY(art_check_context());
    ART_TRY(resolve(&copy, &kind));
    if (kind == ACL_MEMCPY_HOST_TO_HOST)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "src and dst are both host memory; need one in device memory");
    return art_copy_async(&copy, kind, stream);
}

aclError aclrtMemset(void *devPtr, size_t maxCount, int32_t value, size_t count)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    if (!count) return ACL_SUCCESS;
    ART_REQUIRE(devPtr, ACL_ERROR_INVALID_PARAM);
    ART_TRY(art_check_context());
    ART_TRY(check_count(count, "maxCount", maxCount));
    return art_run_on_host(write_task("devPtr", devPtr, count, value, 0));
}

aclError aclrtMemsetAsync(void *devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_DRV_INTERNAL_ERROR);
    if (!count) return ACL_SUCCESS;
    ART_REQUIRE(devPtr, ACL_ERROR_INVALID_PARAM);
    ART_TRY(art_check_stream_handle(stream));
    ART_TRY(check_count(count, "maxCount", maxCount));
    ART_TRY(art_check_stream_owner(stream));
    art_task *task = write_task("devPtr", devPtr, count, value, 0);
    return art_is_device_memory(devPtr) ? queue(stream, task) : art_run_on_host(task);
}
