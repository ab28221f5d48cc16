/* Launching a kernel and spreading its blocks over threads. */
#include "runtime/kernel.h"

#include <stdio.h>
#include <string.h>

#include "ascendrt/block.h"
#include "os/array.h"
#include "os/faults.h"
#include "runtime/launch.h"
#include "runtime/memory.h"
#include "runtime/observer.h"
#include "runtime/settings.h"
#include "runtime/state.h"
#include "runtime/stream.h"

enum { MAX_BLOCKS = 65535, DEFAULT_TIMEOUT = 1091, MAX_SPANS = 1 << 16 };
#define WATCH_INTERVAL (20 * ART_MILLISECOND)
#define FAILED_KERNEL_PATIENCE (200 * ART_MILLISECOND)

static struct {
    art_list unended, running, without_spans;
} kernels;
static uint32_t timeout_seconds = DEFAULT_TIMEOUT;

bool art_any_kernel_without_spans(uint64_t number)
{
    art_link *oldest = kernels.without_spans.first;
    return oldest && ART_OWNER(oldest, art_kernel, unlisted)->task->number < number;
}

static void hand_to(art_link *link, uint64_t epoch, art_block *block)
{
    art_kernel *kernel = link ? ART_OWNER(link, art_kernel, link) : NULL;
    if (kernel && kernel->epoch == epoch && kernel->newest_allocation >= block->serial)
        art_append(&kernel->freed_blocks, &block->link);
    else
        art_block_release(block);
}

void art_release_after_kernels(art_block *block)
{
    hand_to(kernels.unended.last, art_epoch(), block);
}

static void release(art_task *task)
{
    art_kernel *kernel = task->args;
    for (art_link *link; (link = art_pop(&kernel->freed_blocks));)
        hand_to(kernel->link.previous, kernel->epoch, ART_OWNER(link, art_block, link));
    art_unlink(&kernel->link);
    art_unlink(&kernel->unlisted);
    if (task->started) ART_NOTIFY(kernel_stopped, task);
}

static void cancel(art_kernel *kernel)
{
    kernel->cancelled = true;
    art_unlink(&kernel->job.link);
}

static void left(art_task *task)
{
    art_kernel *kernel = task->args;
    cancel(kernel);
    art_unlink(&kernel->running);
    art_unlink(&task->age);
    art_unlink(&kernel->unlisted);
}

void art_kernel_widen(art_kernel *kernel, uint32_t blocks)
{
    if (kernel->cancelled || kernel->claimed >= kernel->blocks || blocks <= kernel->threads) return;
    kernel->threads_wanted =
        (uint32_t)art_max(kernel->threads_wanted, art_min(blocks, kernel->blocks));
    art_post_job(&kernel->job);
    art_call_worker();
}

static void watch(art_alarm *alarm)
{
    const uint64_t now = art_now();
    ART_EACH(link, &kernels.running)
    {
        art_kernel *kernel = ART_OWNER(link, art_kernel, running);
        art_task *task = kernel->task;
        if (now - task->began > kernel->timeout) {
            art_task_fail(task, ACL_ERROR_RT_VECTOR_CORE_TIMEOUT,
                          "it ran past the limit of %llu s that aclrtSetOpExecuteTimeOut sets",
                          (unsigned long long)(kernel->timeout / ART_SECOND));
            art_task_leave(task);
        } else if (task->failure && now - kernel->failed_at > FAILED_KERNEL_PATIENCE) {
            art_task_leave(task); /* its other blocks may be waiting for the one that failed */
        } else if (kernel->claimed == kernel->claimed_before) {
            /* The running blocks may be spinning for ones that hardware would have started too. */
            art_kernel_widen(kernel,
                             (uint32_t)art_min(2 * (size_t)kernel->threads, kernel->vector_cores));
        }
        kernel->claimed_before = kernel->claimed;
    }
    art_memory_changed();
    if (kernels.running.first) art_alarm_within(alarm, WATCH_INTERVAL);
}

static art_alarm watchdog = {.ring = watch};

void art_block_leave(const char *format, ...)
{
    art_running_block *block = art_self.block;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(block->cause, sizeof block->cause, format, arguments);
    va_end(arguments);
    if (art_self.locked) art_unlock();
    siglongjmp(block->exit, 1);
}

static void run_blocks(art_running_block *block)
{
    art_kernel *kernel = block->kernel;
    if (sigsetjmp(block->exit, 0)) {
        art_faults_unblock();
        return;
    }
    while (!kernel->cancelled && (block->index = kernel->claimed++) < kernel->blocks) {
        art_float_env_enter();
        kernel->entry(kernel->args, block->index, kernel->blocks);
        kernel->finished++;
    }
}

static void join(art_job *job)
{
    art_kernel *kernel = ART_OWNER(job, art_kernel, job);
    art_task *task = kernel->task;
    if (!task->busy) {
        task->busy = true;
        task->began = art_now();
        art_append(&kernels.running, &kernel->running);
        art_alarm_within(&watchdog, WATCH_INTERVAL);
    }
    if (++kernel->threads >= kernel->threads_wanted) art_unlink(&job->link);

    art_running_block block;
    block.kernel = kernel;
    block.cause[0] = '\0';
    art_self.block = &block;
    art_self.holding = task->stream->handle;
    art_worker_leaves();
    art_unlock();
    run_blocks(&block);
    art_float_env_enter();
    art_lock();
    art_worker_returns();
    art_self.block = NULL;
    art_self.holding = NULL;
    art_self.call = NULL;

    art_unlink(&job->link); /* no block is left to claim */
    if (block.cause[0] && !kernel->cancelled) {
        art_task_fail(task, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, "block %u of %u: %s", block.index,
                      kernel->blocks, block.cause);
        kernel->failed_at = art_now();
        cancel(kernel);
    }
    if (--kernel->threads == 0)
        art_task_end(task);
    else
        art_progress();
}

static bool start(art_task *task)
{
    art_kernel *kernel = task->args;
    art_kernel_widen(kernel, art_settings.threads);
    return false;
}

static const art_task_type kernel_task = {ART_ROLE_KERNEL, start, left, release};

/* The caller frees *spans. */
static aclError convert_spans(const art_launch *launch, art_span **spans)
{
    if (!launch->span_count) return ACL_SUCCESS;
    if (!launch->spans || launch->span_count > MAX_SPANS)
        return art_fail(ACL_ERROR_INVALID_PARAM,
                        "spans=%p with numSpans=%zu, need an array of at most %d",
                        (const void *)launch->spans, launch->span_count, MAX_SPANS);
    *spans = calloc(launch->span_count, sizeof **spans);
    if (!*spans) return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    for (size_t i = 0; i < launch->span_count; i++) {
        const ascendrtSpan *given = &launch->spans[i];
        if (given->access < ASCENDRT_ACCESS_READ || given->access > ASCENDRT_ACCESS_READ_WRITE)
            return art_fail(ACL_ERROR_INVALID_PARAM,
                            "spans[%zu].access=%d is not an ascendrtAccess", i, (int)given->access);
        char numbered[32];
        if (!given->name) snprintf(numbered, sizeof numbered, "spans[%zu]", i);
        (*spans)[i] = art_span_bytes(art_intern(given->name ? given->name : numbered),
                                     given->access, given->ptr, given->size);
    }
    return ACL_SUCCESS;
}

static aclError queue_kernel(aclrtStream handle, const art_launch *launch, const art_span *spans)
{
    art_stream *stream;
    ART_TRY(art_stream_usable(handle, &stream));
    const art_work work = {.args_size = sizeof(art_kernel),
                           .spans = spans,
                           .span_count = launch->span_count,
                           .temporary_bytes = launch->args_size};
    art_task *task = art_task_new(&kernel_task, &work);
    if (!task) return ACL_ERROR_RT_MEMORY_ALLOCATION;
    task->name = task->site.call = launch->name ? art_intern(launch->name) : "(unnamed)";

    art_kernel *kernel = task->args;
    *kernel = (art_kernel){.job.run = join,
                           .task = task,
                           .entry = launch->kernel,
                           .function = launch->function,
                           .args = task->data[task->span_count],
                           .args_size = launch->args_size,
                           .blocks = launch->blocks,
                           .vector_cores = art_settings.soc->vector_cores,
                           .unified_buffer_size = art_settings.soc->unified_buffer,
                           .checking = art_settings.checking,
                           .timeout = timeout_seconds ? timeout_seconds * ART_SECOND : ART_NEVER,
                           .epoch = art_epoch(),
                           .newest_allocation = art_newest_allocation()};
    if (launch->args_size) {
        memcpy(kernel->args, launch->args, launch->args_size);
        if (launch->relocate) launch->relocate(kernel->args, launch->relocate_context);
    }
    art_append(&kernels.unended, &kernel->link);
    if (!task->span_count) art_append(&kernels.without_spans, &kernel->unlisted);
    art_catch_faults(true);
    return art_enqueue(stream, task);
}

aclError art_launch_kernel(aclrtStream stream, const art_launch *launch)
{
    if (!launch->kernel) return art_fail(ACL_ERROR_INVALID_PARAM, "kernel is NULL");
    if (launch->args_size && !launch->args)
        return art_fail(ACL_ERROR_INVALID_PARAM, "args is NULL, but argsSize=%zu",
                        launch->args_size);
    if (launch->args_size > UINT32_MAX)
        return art_fail(ACL_ERROR_INVALID_PARAM, "argsSize=%zu, need less than 4 GiB",
                        launch->args_size);
    if (!launch->blocks)
        return art_fail(ACL_ERROR_INVALID_PARAM, "numBlocks=0, need 1 to %d", MAX_BLOCKS);
    ART_TRY(art_check_stream_handle(stream));
    if (launch->blocks > MAX_BLOCKS)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID, "numBlocks=%u, need 1 to %d", launch->blocks,
                        MAX_BLOCKS);
    art_span *spans = NULL;
    aclError status = convert_spans(launch, &spans);
    if (!status) status = queue_kernel(stream, launch, spans);
    free(spans);
    return status;
}

aclError ascendrtLaunchKernel(const char *name, ascendrtKernel kernel, uint32_t numBlocks,
                              aclrtStream stream, const void *args, size_t argsSize,
                              const ascendrtSpan *spans, size_t numSpans)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    return art_launch_kernel(stream, &(art_launch){.name = name,
                                                   .kernel = kernel,
                                                   .blocks = numBlocks,
                                                   .args = args,
                                                   .args_size = argsSize,
                                                   .spans = spans,
                                                   .span_count = numSpans});
}

aclError ascendrt_launch(const char *name, ascendrtKernel kernel, uint32_t blocks,
                         aclrtStream stream, const void *args, size_t args_size, const char *file,
                         uint32_t line)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    if (file && art_observers[0]) {
        call_.site.file = art_intern(file);
        call_.site.line = line;
    }
    if (!blocks)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID, "numBlocks=0, need 1 to %d", MAX_BLOCKS);
    return art_launch_kernel(stream, &(art_launch){.name = name,
                                                   .kernel = kernel,
                                                   .blocks = blocks,
                                                   .args = args,
                                                   .args_size = args_size});
}

aclError aclrtSetOpExecuteTimeOut(uint32_t timeout)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    timeout_seconds = timeout;
    return ACL_SUCCESS;
}

void art_kernel_timeout_reset(void)
{
    timeout_seconds = DEFAULT_TIMEOUT;
}

void art_kernels_after_fork(void)
{
    memset(&kernels, 0, sizeof kernels);
}
