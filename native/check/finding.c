#include "check/finding.h"

#include <fcntl.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "ascendrt.h"
#include "check/report.h"
#include "os/array.h"
#include "os/process.h"
#include "runtime/binding.h"
#include "runtime/settings.h"

enum { MAX_PRINTED = 50, MAX_KEPT_OF_A_KIND = 200 };

typedef enum level { OFF, WARNING, ERROR } level;

static const char *const kind_names[ART_FINDING_KINDS] = {
    "out-of-bounds",       "use-after-free", "bad-free", "uninitialized-read", "stream-race",
    "pending-host-buffer", "host-access",    "leak",     "hardware-differs",
};

typedef struct entry {
    art_mistake first;
    ascendrtFinding finding;
    uint64_t told; /* the count that stderr has heard of */
} entry;

static level levels[ART_FINDING_KINDS];

static struct {
    entry *entries;
    size_t count, capacity, printed;
    size_t of_kind[ART_FINDING_KINDS];
    art_text file; /* where `ascendrt run` looks for them */
} findings;

bool art_finding_is_wanted(art_finding_kind kind)
{
    return levels[kind] != OFF;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && strncasecmp(text, word, length) == 0;
}

static bool read_level(const char *item, size_t length)
{
    static const char *const level_names[] = {"off", "warning", "error"};
    const size_t name_length = strcspn(item, "=,");
    for (size_t kind = 0; name_length < length && kind < ART_FINDING_KINDS; kind++) {
        if (!is_word(item, name_length, kind_names[kind])) continue;
        for (level chosen = OFF; chosen <= ERROR; chosen++) {
            if (!is_word(item + name_length + 1, length - name_length - 1, level_names[chosen]))
                continue;
            levels[kind] = chosen;
            return true;
        }
    }
    return false;
}

bool art_findings_start(art_text *error)
{
    for (size_t kind = 0; kind < ART_FINDING_KINDS; kind++)
        levels[kind] = kind >= ART_LEAK ? WARNING : ERROR;
    const char *value = art_setting("ASCENDRT_CHECK");
    bool on = value != NULL;
    for (const char *item = value; item; item = strchr(item, ',')) {
        item += strspn(item, ", ");
        const size_t length = strcspn(item, ",");
        if (length == 1 && (*item == '0' || *item == '1')) {
            on = *item == '1';
        } else if (!read_level(item, length)) {
            art_setting_refuse(error, "ASCENDRT_CHECK", value);
            art_text_add(error, "0, 1, or a list such as 1,leak=error,host-access=off. The levels "
                                "are off, warning and error; the kinds are");
            for (size_t kind = 0; kind < ART_FINDING_KINDS; kind++)
                art_text_add(error, "%s %s", kind ? "," : "", kind_names[kind]);
            return false;
        }
    }
    return on;
}

static void print(const char *text)
{
    art_write_all(STDERR_FILENO, text, strlen(text));
}

static void tell_the_launcher(const ascendrtFinding *finding)
{
    const char *directory = art_setting("ASCENDRT_FINDINGS_DIR");
    if (!directory) return;
    int descriptor = -1;
    if (findings.file.length) {
        descriptor = open(findings.file.chars, O_WRONLY | O_APPEND | O_CLOEXEC);
    } else {
        art_text_add(&findings.file, "%s/%d-XXXXXX.jsonl", directory, (int)getpid());
        if (findings.file.length) descriptor = mkostemps(findings.file.chars, 6, O_CLOEXEC);
    }
    if (descriptor < 0) return;
    art_text line = {0};
    art_finding_as_json(finding, &line);
    if (!line.has_gap) art_write_all(descriptor, line.chars, line.length);
    art_text_free(&line);
    close(descriptor);
}

static bool same_place(const art_party *a, const art_party *b)
{
    if (a->label != b->label || a->argument != b->argument || a->site.call != b->site.call ||
        a->site.file != b->site.file)
        return false;
    return a->site.file ? a->site.line == b->site.line : a->site.address == b->site.address;
}

static entry *find_repeated(const art_mistake *mistake)
{
    entry *last_of_kind = NULL;
    for (size_t i = 0; i < findings.count; i++) {
        const art_mistake *first = &findings.entries[i].first;
        if (first->kind != mistake->kind) continue;
        last_of_kind = &findings.entries[i];
        if (same_place(&first->here, &mistake->here) && same_place(&first->other, &mistake->other))
            return last_of_kind;
    }
    return findings.of_kind[mistake->kind] < MAX_KEPT_OF_A_KIND ? NULL : last_of_kind;
}

void art_report(const art_mistake *mistake, const char *format, ...)
{
    if (levels[mistake->kind] == OFF) return;
    entry *found = find_repeated(mistake);
    if (found) {
        found->finding.count++;
        return;
    }
    if (!art_reserve((void *)&findings.entries, &findings.capacity, findings.count + 1,
                     sizeof(entry)))
        return;
    char headline[640];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(headline, sizeof headline, format, arguments);
    va_end(arguments);

    found = &findings.entries[findings.count++];
    findings.of_kind[mistake->kind]++;
    *found = (entry){
        *mistake,
        {.kind = kind_names[mistake->kind], .isError = levels[mistake->kind] == ERROR, .count = 1},
        0};
    art_finding_describe(mistake, headline, &found->finding);
    tell_the_launcher(&found->finding);
    if (findings.printed < MAX_PRINTED) {
        print(found->finding.report);
        found->told = 1;
    }
    if (findings.printed++ == MAX_PRINTED)
        print("ascendrt: further findings are recorded, but not printed\n");
}

void art_findings_print_repeats(void)
{
    for (size_t i = 0; i < findings.count; i++) {
        entry *each = &findings.entries[i];
        if (!each->told || each->told == each->finding.count) continue;
        art_text line = {0};
        art_text_add(&line, "ascendrt: %s at ", each->finding.kind);
        art_add_site(&line, &each->finding.site);
        art_text_add(&line, " (%llu more at the same %s)\n",
                     (unsigned long long)(each->finding.count - each->told),
                     each->first.other.label ? "two lines" : "line");
        print(art_text_chars(&line));
        art_text_free(&line);
        each->told = each->finding.count;
    }
}

void art_findings_reset(void)
{
    for (size_t i = 0; i < findings.count; i++) art_finding_free(&findings.entries[i].finding);
    free(findings.entries);
    art_text_free(&findings.file);
    memset(&findings, 0, sizeof findings);
}

void ascendrt_silence_findings(void)
{
    ART_ENTER_INFALLIBLE();
    findings.printed = MAX_PRINTED + 1;
}

aclError ascendrtGetFindingCount(size_t *count)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    ART_REQUIRE(count, ACL_ERROR_INVALID_PARAM);
    *count = findings.count;
    return ACL_SUCCESS;
}

aclError ascendrtGetFinding(size_t index, ascendrtFinding *finding)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    ART_REQUIRE(finding, ACL_ERROR_INVALID_PARAM);
    if (index >= findings.count)
        return art_fail(ACL_ERROR_INVALID_PARAM, "index=%zu, but there are %zu findings", index,
                        findings.count);
    *finding = findings.entries[index].finding;
    return ACL_SUCCESS;
}

aclError ascendrtClearFindings(void)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    if (findings.file.length) unlink(findings.file.chars);
    art_findings_reset();
    return ACL_SUCCESS;
}
