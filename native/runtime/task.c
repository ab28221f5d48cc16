#include "runtime/task.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/vm.h"
#include "runtime/binding.h"
#include "runtime/device.h"
#include "runtime/memory.h"
#include "runtime/observer.h"
#include "runtime/state.h"

enum { ARGS_ALIGNMENT = 16, TEMPORARY_ALIGNMENT = 64 };

const art_task_type art_library_task = {.role = ART_ROLE_LIBRARY};

static art_list unended; /* oldest first */
static art_list executing;
static uint64_t newest;

uint64_t art_newest_task(void)
{
    return newest;
}

uint64_t ascendrt_newest_task(void)
{
    art_lock();
    const uint64_t number = newest;
    art_unlock();
    return number;
}

uint64_t ascendrt_oldest_task(void)
{
    art_lock();
    const uint64_t number =
        unended.first ? ART_OWNER(unended.first, art_task, age)->number : newest + 1;
    art_unlock();
    return number;
}

void art_tasks_after_fork(void)
{
    unended = executing = (art_list){0};
}

void art_task_fail(art_task *task, aclError status, const char *format, ...)
{
    if (task->failure) return;
    art_text cause = {0};
    va_list arguments;
    va_start(arguments, format);
    art_text_add_list(&cause, format, arguments);
    va_end(arguments);
    task->failure = status;
    task->cause = cause.chars;
}

static void refuse(art_task *task, const art_span *span, const char *why)
{
    art_task_fail(task, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, "%s=%p %s", span->name, span->base,
                  why);
}

static void resolve_foreign(art_task *task, const art_span *span)
{
    if (!(span->access & ART_HOST_OK)) {
        if (!art_is_mapped(span->base, span->extent)) refuse(task, span, "is not device memory");
    } else if (!art_vm_seems_mapped(span->base, span->extent)) {
        art_task_fail(task, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION,
                      "%s=%p is not %zu bytes of this process's memory", span->name, span->base,
                      span->extent);
    }
}

static void resolve(art_task *task, size_t index)
{
    const art_span *span = &task->spans[index];
    art_block *block = art_block_find(span->base);
    task->data[index] = block ? art_block_view(block, span->base) : (void *)span->base;
    if (!block) {
        resolve_foreign(task, span);
        return;
    }
    if (block->state != ART_BLOCK_LIVE) {
        refuse(task, span,
               block->state == ART_BLOCK_FREED ? "was freed" : "went with the reset of its device");
        return;
    }
    block->holders++;
    task->blocks[index] = block;
    const size_t offset = (uintptr_t)span->base - (uintptr_t)block->base;
    if (block->arena->kind == ART_PINNED_MEMORY && !(span->access & ART_HOST_OK) &&
        !art_is_mapped(span->base, span->extent))
        refuse(task, span, "is pinned host memory, not device memory");
    else if (art_size_add(offset, span->extent) > block->padded)
        art_task_fail(task, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION,
                      "%s=%p needs %zu bytes, but its allocation of %zu bytes has %zu from there",
                      span->name, span->base, span->extent, block->size,
                      block->size - art_min(offset, block->size));
}

art_task *art_task_new(const art_task_type *type, const art_work *work)
{
    const size_t count = work->span_count;
    const size_t tables = art_size_mul(count, sizeof(art_span) + 2 * sizeof(void *));
    const size_t args_offset =
        art_round_up(art_size_add(sizeof(art_task) + sizeof(void *), tables), ARGS_ALIGNMENT);
    const size_t size = art_size_add(args_offset, work->args_size);
    const size_t temporary_size = art_round_up(work->temporary_bytes, TEMPORARY_ALIGNMENT);
    art_task *task = size <= PTRDIFF_MAX && temporary_size <= PTRDIFF_MAX ? malloc(size) : NULL;
    void *temporary =
        task && temporary_size ? aligned_alloc(TEMPORARY_ALIGNMENT, temporary_size) : NULL;
    if (!task || (temporary_size && !temporary)) {
        free(task);
        art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
        return NULL;
    }
    /* An initializer would become a string instruction, which is slower than the rest together. */
    memset(task, 0, work->args ? args_offset : size);
    if (!art_self.memory.number) art_self.memory.number = art_thread_number();
    task->type = type;
    task->site = art_self.call->site;
    task->name = task->site.call;
    task->thread = art_self.memory.number;
    task->run = work->run;
    task->args = (char *)task + args_offset;
    task->span_count = count;
    task->spans = (art_span *)(task + 1);
    task->blocks = (art_block **)(task->spans + count);
    task->data = (void **)(task->blocks + count);
    task->data[count] = temporary;
    if (work->args) memcpy(task->args, work->args, work->args_size);
    for (size_t i = 0; i < count; i++) {
        task->spans[i] = work->spans[i];
        if (work->spans[i].extent) resolve(task, i);
    }
    return task;
}

void art_task_admit(art_task *task)
{
    task->number = ++newest;
    art_append(&unended, &task->age);
    ART_NOTIFY(submitted, task);
}

void art_task_free(art_task *task)
{
    if (task->type->release) task->type->release(task);
    art_unlink(&task->age);
    for (size_t i = 0; i < task->span_count; i++)
        if (task->blocks[i]) art_block_release(task->blocks[i]);
    art_signal_release(task->sets);
    art_signal_release(task->awaits);
    free(task->data[task->span_count]);
    free(task->cause);
    free(task);
}

void art_task_execute(art_task *task)
{
    art_task *outer = art_self.task;
    art_self.task = task;
    task->started = task->busy = true;
    art_append(&executing, &task->executing);
    ART_NOTIFY(started, task);
    art_unlock();
    const uint64_t environment = art_float_env_enter();
    task->run(task->args, task->data);
    art_float_env_leave(environment);
    art_lock();
    art_unlink(&task->executing);
    art_self.task = outer;
}

bool art_is_being_written(const void *address, size_t size)
{
    const uintptr_t begin = (uintptr_t)address;
    ART_EACH(link, &executing)
    {
        const art_task *task = ART_OWNER(link, art_task, executing);
        for (const art_span *span = task->spans; span < task->spans + task->span_count; span++)
            if (span->access & ART_WRITE && (uintptr_t)span->base < begin + size &&
                begin < (uintptr_t)span->base + span->extent)
                return true;
    }
    return false;
}

art_signal *art_signal_new(bool once)
{
    art_signal *signal = malloc(sizeof *signal);
    if (signal) *signal = (art_signal){.holders = 1, .once = once};
    return signal;
}

art_signal *art_signal_hold(art_signal *signal)
{
    signal->holders++;
    return signal;
}

void art_signal_release(art_signal *signal)
{
    if (!signal || --signal->holders) return;
    ART_NOTIFY(signal_freed, signal);
    free(signal);
}

void art_signal_set(art_signal *signal, const art_task *setter)
{
    if (signal->set) return;
    signal->set = true;
    signal->time = art_now();
    signal->device = setter->stream->context->device;
    signal->stream = setter->stream->id;
    signal->held_for = setter->stream->held_for;
    ART_NOTIFY(signal_set, signal, setter);
    art_wake_streams(&signal->parked);
}
