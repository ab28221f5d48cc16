/* Error text and the last-error slot. */
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "runtime/device.h"
#include "runtime/state.h"

enum { MAX_STORED = 8192 };

static art_text process_messages;
static bool shared;
static pthread_key_t cleanup_key;
static bool have_cleanup_key;

static void free_messages(void *thread)
{
    art_text_free(&((art_thread *)thread)->messages);
    art_text_free(&((art_thread *)thread)->returned_messages);
}

static void free_messages_at_thread_exit(void)
{
    if (!have_cleanup_key) have_cleanup_key = pthread_key_create(&cleanup_key, free_messages) == 0;
    if (have_cleanup_key) pthread_setspecific(cleanup_key, &art_self);
}

void art_messages_share(bool share)
{
    shared = share;
}

void art_messages_reset(void)
{
    shared = false;
    art_text_free(&process_messages);
}

static bool from_inner_layer(int status)
{
    return status / 1000 == 107 || status / 1000 == 207 || status / 1000 == 507;
}

static const char *title(int status, const char *text)
{
    if (status == ACL_ERROR_RT_STREAM_CONTEXT) return "Invalid_Argument(EE1010)";
    if (status == ACL_ERROR_RT_PARAM_INVALID) return "Invalid_Argument(EE1003)";
    if (status == ACL_ERROR_INVALID_PARAM)
        return strstr(text, " is NULL") ? "Invalid_Argument(EH0008)" : "Invalid_Argument(EH0007)";
    return from_inner_layer(status) ? "Runtime_Error(EE9999)" : "Call_Failed(EH9999)";
}

static void add_heading(art_text *store, int status, const char *text)
{
    struct timespec now;
    struct tm local;
    char stamp[32] = "";
    clock_gettime(CLOCK_REALTIME, &now);
    if (localtime_r(&now.tv_sec, &local))
        strftime(stamp, sizeof stamp, "%Y-%m-%d-%H:%M:%S", &local);
    art_text_add(store, "[PID: %d] %s.%03ld %s: ", (int)getpid(), stamp, now.tv_nsec / 1000000,
                 title(status, text));
}

/* A program that never reads its messages keeps the first, and the latest. */
static void drop_middle(art_text *store)
{
    char *second = strchr(store->chars, '\n');
    const char *latest = strchr(store->chars + store->length / 2, '\n');
    if (!second || !latest) return;
    memmove(second, latest, strlen(latest) + 1);
    store->length -= (size_t)(latest - second);
}

static void store_message(int status, const char *format, va_list arguments)
{
    char text[1024];
    vsnprintf(text, sizeof text, format, arguments);
    art_text *store = shared ? &process_messages : &art_self.messages;
    if (store->length > MAX_STORED) drop_middle(store);
    if (store->length)
        art_text_add(store, "\n        ");
    else
        add_heading(store, status, text);
    art_text_add(store, "%s: %s", art_self.call ? art_self.call->site.call : "ascendrt", text);
    free_messages_at_thread_exit();
}

int(art_fail)(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    store_message(status, format, arguments);
    va_end(arguments);
    if (from_inner_layer(status)) art_self.memory.last_error = status;
    return status;
}

int art_fail_unrecorded(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    store_message(status, format, arguments);
    va_end(arguments);
    return status;
}

int art_fail_no_memory(int status)
{
    return art_fail(status, "the host has no memory or thread left for this call");
}

const char *aclGetRecentErrMsg(void)
{
    ART_ENTER_INFALLIBLE();
    art_text *store = shared ? &process_messages : &art_self.messages;
    art_text *returned = &art_self.returned_messages;
    if (art_context_peek()) {
        if (!store->length) return NULL;
    } else {
        /* The vendor's call fails an inner query here, and repeats itself rather than give NULL. */
        art_self.memory.last_error = ACL_ERROR_RT_CONTEXT_NULL;
        if (!store->length && returned->length) return returned->chars;
        if (!store->length)
            art_fail(ACL_ERROR_RT_CONTEXT_NULL, "this thread has no current context");
    }
    art_text_free(returned);
    *returned = *store;
    *store = (art_text){0};
    free_messages_at_thread_exit();
    return art_text_chars(returned);
}

static aclError check_level(aclrtLastErrLevel level)
{
    if (level == ACL_RT_THREAD_LEVEL) return ACL_SUCCESS;
    return art_fail(ACL_ERROR_INVALID_PARAM, "level=%d, need ACL_RT_THREAD_LEVEL (0)", (int)level);
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel level)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_TRY(check_level(level));
    return art_self.memory.last_error;
}

aclError aclrtGetLastError(aclrtLastErrLevel level)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_TRY(check_level(level));
    const aclError last = art_self.memory.last_error;
    art_self.memory.last_error = ACL_SUCCESS;
    return last;
}
