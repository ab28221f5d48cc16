/* Fault injection: rules of the form NAME:N[+][:task][=STATUS]. */
#include <string.h>

#include "ascendrt.h"
#include "check/observers.h"
#include "os/process.h"
#include "runtime/settings.h"

enum { MAX_RULES = 64, MAX_NAME = 80 };

typedef struct rule {
    char name[MAX_NAME];
    uint64_t nth, calls;
    bool and_later, task;
    int status; /* 0 for the natural one */
} rule;

typedef struct rule_set {
    rule rules[MAX_RULES];
    size_t count;
} rule_set;

static rule_set active;
static uint64_t injected;

static bool skip(const char **text, const char *word)
{
    const bool found = strncmp(*text, word, strlen(word)) == 0;
    if (found) *text += strlen(word);
    return found;
}

/* Each parser returns NULL, or what is wrong. */
static const char *parse_rule(const char **text, rule *parsed)
{
    const size_t length = strcspn(*text, ":,");
    *parsed = (rule){0};
    if (length < MAX_NAME) memcpy(parsed->name, *text, length);
    if (!art_exports(parsed->name)) return "NAME must be a function that ascendrt exports";
    *text += length;
    if (!skip(text, ":") || !art_parse_number(text, &parsed->nth) || !parsed->nth)
        return "N counts calls from 1";
    parsed->and_later = skip(text, "+");
    parsed->task = skip(text, ":task");
    if (skip(text, "=")) {
        uint64_t status;
        if (!art_parse_number(text, &status) || !status || status > INT32_MAX)
            return "STATUS must be a number above 0";
        parsed->status = (int)status;
    }
    *text += strspn(*text, " ");
    return **text && **text != ',' ? "commas separate the rules" : NULL;
}

static const char *parse_rules(const char *text, rule_set *parsed)
{
    parsed->count = 0;
    while (text && *(text += strspn(text, ", "))) {
        if (parsed->count == MAX_RULES) return "there may be at most 64 rules";
        const char *mistake = parse_rule(&text, &parsed->rules[parsed->count++]);
        if (mistake) return mistake;
    }
    return NULL;
}

static const char *replace_rules(const char *text)
{
    static rule_set parsed;
    const char *mistake = parse_rules(text, &parsed);
    if (mistake) return mistake;
    active = parsed;
    injected = 0;
    return NULL;
}

static void call_began(art_call *call, int natural_failure)
{
    const char *name = natural_failure ? art_public_name(call) : NULL;
    for (rule *each = active.rules; name && each < active.rules + active.count; each++) {
        if (strcmp(each->name, name) != 0) continue;
        each->calls++;
        if (call->status || each->calls < each->nth ||
            (each->calls > each->nth && !each->and_later))
            continue;
        if (each->task) {
            call->task_fault = each->status ? each->status : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
        } else {
            call->status =
                art_fail(each->status ? each->status : natural_failure,
                         "a fault was injected into call %llu", (unsigned long long)each->calls);
            injected++;
        }
    }
}

static void submitted(art_task *task)
{
    injected += task->stream && art_current_call()->task_fault;
}

static const art_observer injector = {.call_began = call_began, .submitted = submitted};
static const char syntax[] =
    "rules of the form NAME:N[+][:task][=STATUS], such as aclrtMalloc:3, where";

const art_observer *art_injection_start(art_text *error)
{
    const char *value = art_setting("ASCENDRT_FAIL");
    const char *mistake = replace_rules(value);
    if (mistake) {
        replace_rules(NULL);
        art_setting_refuse(error, "ASCENDRT_FAIL", value);
        art_text_add(error, "%s %s", syntax, mistake);
    }
    return active.count ? &injector : NULL;
}

aclError ascendrtInjectFaults(const char *rules)
{
    ART_ENTER_INFALLIBLE();
    const char *mistake = replace_rules(rules);
    if (mistake)
        return art_fail(ACL_ERROR_INVALID_PARAM, "rules='%.200s' is not valid; it takes %s %s",
                        rules, syntax, mistake);
    if (active.count) art_observe(&injector);
    return ACL_SUCCESS;
}

aclError ascendrtGetInjectedFaultCount(uint64_t *count)
{
    ART_ENTER_INFALLIBLE();
    ART_REQUIRE(count, ACL_ERROR_INVALID_PARAM);
    *count = injected;
    return ACL_SUCCESS;
}
