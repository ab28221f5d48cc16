/* A stream that reaches a callback posts it to a mailbox, which one thread empties: a subscribed
 * thread of the program, or the context's own thread for host functions. */
#include "runtime/callback.h"

#include <stdlib.h>

#include "runtime/observer.h"
#include "runtime/state.h"
#include "runtime/stream.h"
#include "runtime/wait.h"
#include "runtime/workers.h"

enum { MAX_SUBSCRIBED_THREADS = 1024 };

#define LISTENER_PATIENCE (50 * ART_MILLISECOND)

typedef enum mail_kind { REPORTS, HOST_FUNCTIONS } mail_kind;

typedef struct art_mailbox {
    art_link link;
    art_list letters;
    uint64_t thread;
    uint64_t expected_until; /* for a newly subscribed thread that has yet to listen */
    int device;
    unsigned senders; /* subscribed streams, or the context */
    unsigned readers; /* threads that are waiting at it or emptying it */
    aclrtContext context;
} art_mailbox;

typedef struct letter {
    art_link link;
    aclrtCallback function;
    void *data;
    art_task *task; /* that holds its stream until the function returns, if any */
} letter;

typedef struct callback_args {
    letter *letter; /* until a reader or the mailbox owns it */
    mail_kind kind;
    bool blocks;
} callback_args;

static art_list mailboxes[HOST_FUNCTIONS + 1]; /* of subscribed threads */

void art_callbacks_reset(void)
{
    mailboxes[REPORTS] = mailboxes[HOST_FUNCTIONS] = (art_list){0};
}

static art_mailbox **subscription(art_stream *stream, mail_kind kind)
{
    return kind == REPORTS ? &stream->reports : &stream->host_functions;
}

static art_mailbox *mailbox_of(uint64_t thread, mail_kind kind)
{
    ART_EACH(link, &mailboxes[kind])
    {
        if (ART_OWNER(link, art_mailbox, link)->thread == thread)
            return ART_OWNER(link, art_mailbox, link);
    }
    return NULL;
}

static void free_if_unused(art_mailbox *mailbox)
{
    if (mailbox->senders || mailbox->readers) return;
    for (art_link *link; (link = art_pop(&mailbox->letters));) free(ART_OWNER(link, letter, link));
    free(mailbox);
}

static void stop_sending(art_mailbox **sender)
{
    art_mailbox *mailbox = *sender;
    *sender = NULL;
    if (!mailbox || --mailbox->senders) return;
    art_unlink(&mailbox->link);
    free_if_unused(mailbox);
}

void art_unsubscribe_all(art_stream *stream)
{
    stop_sending(&stream->reports);
    stop_sending(&stream->host_functions);
}

void art_host_function_thread_stop(art_context *context)
{
    stop_sending(&context->host_functions);
}

static bool post(art_task *task)
{
    callback_args *args = task->args;
    art_stream *stream = task->stream;
    art_mailbox *mailbox = *subscription(stream, args->kind);
    if (!mailbox && args->kind == HOST_FUNCTIONS) mailbox = stream->context->host_functions;
    if (!mailbox) return true; /* unsubscribed since: nobody would ever run it */
    /* A device is slow to report, so programs count on a thread that they have just started to be
     * listening by then, and stop it as soon as the stream is done. */
    if (!args->blocks && art_now() < mailbox->expected_until) {
        art_alarm_within(&stream->alarm, ART_MILLISECOND);
        return false;
    }
    ART_NOTIFY(host_saw_stream, stream);
    art_append(&mailbox->letters, &args->letter->link);
    if (!args->blocks) args->letter = NULL;
    return !args->blocks;
}

static void release(art_task *task)
{
    letter *unsent = ((callback_args *)task->args)->letter;
    if (unsent) art_unlink(&unsent->link);
    free(unsent);
}

static const art_task_type callback_task = {ART_ROLE_CALLBACK, post, NULL, release};
static const art_task_type unblocking_task = {ART_ROLE_ORDERING, post, NULL, release};

bool art_stream_awaits_thread(const art_stream *stream, uint64_t thread)
{
    const art_task *task = art_first_task(stream);
    if (!thread || !task || task->type != &callback_task) return false;
    art_list *letters = ((const callback_args *)task->args)->letter->link.list;
    return letters && ART_OWNER(letters, art_mailbox, letters)->thread == thread;
}

static void deliver(art_mailbox *mailbox)
{
    /* Not those that arrive meanwhile, or a busy stream could keep the caller here for ever. */
    for (size_t count = mailbox->letters.length; count && mailbox->letters.first; count--) {
        letter *opened = ART_OWNER(art_pop(&mailbox->letters), letter, link);
        art_task *task = opened->task;
        aclrtStream outer = art_self.holding;
        if (task) {
            task->busy = true;
            art_self.holding = task->stream->handle;
        }
        art_unlock();
        opened->function(opened->data);
        art_lock();
        art_self.holding = outer;
        if (task)
            art_task_end(task);
        else
            free(opened);
    }
}

static bool has_news(const void *subject)
{
    const art_mailbox *mailbox = subject;
    return mailbox->letters.first || !mailbox->senders;
}

static aclError wait_for_news(const art_mailbox *mailbox, uint64_t deadline)
{
    return art_wait(&(art_condition){
        .holds = has_news, .subject = mailbox, .deadline = deadline, .passive = true});
}

static void run_host_functions(void *argument)
{
    art_mailbox *mailbox = argument;
    art_lock();
    mailbox->thread = art_thread_id();
    while (wait_for_news(mailbox, ART_NEVER) == ACL_SUCCESS && mailbox->senders) {
        art_self.memory = (art_thread_memory){.epoch = art_epoch()};
        art_context_make_current(art_context_get(mailbox->context));
        deliver(mailbox);
    }
    mailbox->readers--;
    free_if_unused(mailbox);
    art_unlock();
}

static aclError start_host_function_thread(art_context *context)
{
    art_mailbox *mailbox = malloc(sizeof *mailbox);
    if (mailbox) *mailbox = (art_mailbox){.senders = 1, .readers = 1, .context = context->handle};
    if (!mailbox || !art_thread_start("ascendrt-host", run_host_functions, mailbox)) {
        free(mailbox);
        return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    }
    context->host_functions = mailbox;
    return ACL_SUCCESS;
}

static aclError queue(art_stream *stream, mail_kind kind, bool blocks, aclrtCallback function,
                      void *data)
{
    const callback_args args = {malloc(sizeof(letter)), kind, blocks};
    if (!args.letter) return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    art_task *task = art_task_new(blocks ? &callback_task : &unblocking_task,
                                  &(art_work){.args = &args, .args_size = sizeof args});
    *args.letter = (letter){.function = function, .data = data, .task = blocks ? task : NULL};
    if (!task) free(args.letter);
    return art_enqueue(stream, task);
}

/* Checks the handle, and that the stream has not chosen host functions over report threads. */
static aclError check_not_mixed(aclrtStream handle)
{
    ART_TRY(art_check_stream_handle(handle));
    const art_stream *stream = art_stream_get(handle);
    if (!stream || !stream->used_host_function || stream->host_function_subscribed)
        return ACL_SUCCESS;
    return art_fail(ACL_ERROR_RT_STREAM_SUBSCRIBE,
                    "stream %u has used aclrtLaunchHostFunc, so it cannot use a report thread too",
                    stream->id);
}

static aclError subscribe(uint64_t thread, art_stream *stream, mail_kind kind)
{
    if (*subscription(stream, kind))
        return art_fail(ACL_ERROR_RT_STREAM_SUBSCRIBE, "stream %u is already subscribed",
                        stream->id);
    art_mailbox *mailbox = mailbox_of(thread, kind);
    if (mailbox && mailbox->device != stream->context->device)
        return art_fail(ACL_ERROR_RT_THREAD_SUBSCRIBE,
                        "the thread already serves device %d, but the stream is on device %d",
                        mailbox->device, stream->context->device);
    if (!mailbox) {
        if (mailboxes[kind].length >= MAX_SUBSCRIBED_THREADS)
            return art_fail(ACL_ERROR_RT_INTERNAL_ERROR,
                            "%d threads are already subscribed, which is the limit",
                            MAX_SUBSCRIBED_THREADS);
        mailbox = malloc(sizeof *mailbox);
        if (!mailbox) return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
        *mailbox = (art_mailbox){.thread = thread, .device = stream->context->device};
        if (thread != art_thread_id()) mailbox->expected_until = art_now() + LISTENER_PATIENCE;
        art_append(&mailboxes[kind], &mailbox->link);
    }
    mailbox->senders++;
    *subscription(stream, kind) = mailbox;
    return ACL_SUCCESS;
}

static aclError unsubscribe(uint64_t thread, aclrtStream handle, mail_kind kind)
{
    art_stream *stream;
    ART_TRY(art_stream_named(handle, &stream));
    art_mailbox **mailbox = subscription(stream, kind);
    if (!*mailbox)
        return art_fail(ACL_ERROR_RT_STREAM_SUBSCRIBE, "stream %u is not subscribed", stream->id);
    if ((*mailbox)->thread != thread)
        return art_fail(ACL_ERROR_RT_THREAD_SUBSCRIBE,
                        "the thread id is %llu, but stream %u is subscribed by %llu",
                        (unsigned long long)thread, stream->id,
                        (unsigned long long)(*mailbox)->thread);
    const art_task *first = art_first_task(stream);
    if (first && first->type == &callback_task && !first->busy) {
        /* Its letter may be in that mailbox; the stream must not wait for it any longer. */
        art_unlink(&((callback_args *)first->args)->letter->link);
        art_wake_stream(stream);
    }
    stop_sending(mailbox);
    art_progress();
    return ACL_SUCCESS;
}

static aclError process(int32_t timeout, mail_kind kind)
{
    if (!timeout || timeout < -1)
        return art_fail(ACL_ERROR_INVALID_PARAM,
                        "timeout=%d, need milliseconds above 0, or -1 for no limit", timeout);
    art_mailbox *mailbox = mailbox_of(art_thread_id(), kind);
    if (!mailbox)
        return art_fail(
            ACL_ERROR_RT_THREAD_SUBSCRIBE,
            "no stream is subscribed to this thread; pass its pthread_self(), %llu, to %s",
            (unsigned long long)art_thread_id(),
            kind == REPORTS ? "aclrtSubscribeReport" : "aclrtSubscribeHostFunc");
    if (!art_context_get(art_device_at(mailbox->device)->default_context))
        ART_TRY(art_check_context());
    mailbox->readers++;
    mailbox->expected_until = 0;
    aclError status = wait_for_news(mailbox, art_deadline(timeout));
    if (status == ACL_ERROR_RT_WAIT_TIMEOUT)
        status = art_fail(ACL_ERROR_RT_REPORT_TIMEOUT, "no callback came within %d ms", timeout);
    if (!status && !mailbox->letters.first)
        status = art_fail(ACL_ERROR_RT_REPORT_TIMEOUT,
                          "the thread's last stream was unsubscribed before a callback came");
    if (!status) deliver(mailbox);
    mailbox->readers--;
    free_if_unused(mailbox);
    return status;
}

aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    art_stream *found;
    ART_TRY(check_not_mixed(stream));
    ART_TRY(art_stream_in_reach(stream, &found));
    return subscribe(threadId, found, REPORTS);
}

aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_TRY(check_not_mixed(stream));
    return unsubscribe(threadId, stream, REPORTS);
}

aclError aclrtLaunchCallback(aclrtCallback fn, void *userData, aclrtCallbackBlockType blockType,
                             aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    if ((unsigned)blockType > ACL_CALLBACK_BLOCK)
        return art_fail(ACL_ERROR_INVALID_PARAM,
                        "blockType=%d, need ACL_CALLBACK_NO_BLOCK or ACL_CALLBACK_BLOCK",
                        (int)blockType);
    ART_TRY(art_check_stream_handle(stream));
    ART_REQUIRE(fn, ACL_ERROR_RT_PARAM_INVALID);
    ART_TRY(check_not_mixed(stream));
    art_stream *found;
    ART_TRY(art_stream_owned(stream, &found));
    if (!found->reports)
        return art_fail(ACL_ERROR_RT_STREAM_NO_CB_REG,
                        "stream %u has no report thread; call aclrtSubscribeReport first",
                        found->id);
    ART_TRY(art_check_sticky(found->context));
    return queue(found, REPORTS, blockType == ACL_CALLBACK_BLOCK, fn, userData);
}

aclError aclrtProcessReport(int32_t timeout)
{
    ART_ENTER(ACL_ERROR_RT_REPORT_TIMEOUT);
    return process(timeout, REPORTS);
}

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void *args)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_TRY(art_check_stream_handle(stream));
    ART_REQUIRE(fn, ACL_ERROR_RT_PARAM_INVALID);
    art_stream *found = art_stream_get(stream);
    if (found && found->reports && !found->host_function_subscribed)
        return art_fail(ACL_ERROR_RT_STREAM_SUBSCRIBE,
                        "stream %u has a report thread, so it must use aclrtLaunchCallback",
                        found->id);
    ART_TRY(art_stream_usable(stream, &found));
    if (!found->host_functions && !found->context->host_functions)
        ART_TRY(start_host_function_thread(found->context));
    found->used_host_function = true;
    return queue(found, HOST_FUNCTIONS, true, fn, args);
}

aclError aclrtSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(exeStream, ACL_ERROR_INVALID_PARAM);
    art_stream *found;
    ART_TRY(art_stream_in_reach(exeStream, &found));
    ART_TRY(subscribe(hostFuncThreadId, found, HOST_FUNCTIONS));
    found->host_function_subscribed = true;
    return ACL_SUCCESS;
}

aclError aclrtUnSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(exeStream, ACL_ERROR_INVALID_PARAM);
    return unsubscribe(hostFuncThreadId, exeStream, HOST_FUNCTIONS);
}

aclError aclrtProcessHostFunc(int32_t timeout)
{
    ART_ENTER(ACL_ERROR_RT_REPORT_TIMEOUT);
    return process(timeout, HOST_FUNCTIONS);
}
