#include "runtime/json.h"

#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";
static const char escape_letters[] = "\"\\/bfnrt";

static const char *skip_space(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

/* Each skip_ function steps past its item, or stops at the mistake and describes it. */

static bool is_unicode_escape(const char *at)
{
    for (int i = 1; *at == 'u' && i <= 4; i++)
        if (!at[i] || !strchr("0123456789abcdefABCDEF", at[i])) return false;
    return *at == 'u';
}

static const char *skip_string(const char **at)
{
    if (**at != '"') return "expected a name in double quotes";
    for (++*at; **at != '"'; ++*at) {
        if ((unsigned char)**at < ' ') return "a string is not closed on its line";
        if (**at != '\\') continue;
        ++*at;
        if (!is_unicode_escape(*at) && (!**at || !strchr(escape_letters, **at)))
            return "a backslash in a string must be doubled";
    }
    ++*at;
    return NULL;
}

static bool skip_digits(const char **at)
{
    const size_t count = strspn(*at, digits);
    *at += count;
    return count != 0;
}

static const char *skip_number(const char **at)
{
    *at += **at == '-';
    if (**at == '0')
        ++*at;
    else if (!skip_digits(at))
        return "expected a value";
    if (**at == '.') {
        ++*at;
        if (!skip_digits(at)) return "expected a digit";
    }
    if (**at != 'e' && **at != 'E') return NULL;
    *at += (*at)[1] == '+' || (*at)[1] == '-' ? 2 : 1;
    return skip_digits(at) ? NULL : "expected a digit";
}

static const char *skip_value(const char **at, int depth);

static const char *skip_name(const char **at)
{
    const char *mistake = skip_string(at);
    if (mistake) return mistake;
    *at = skip_space(*at);
    if (**at != ':') return "expected a colon";
    *at = skip_space(*at + 1);
    return NULL;
}

static const char *skip_items(const char **at, int depth)
{
    if (depth > ART_JSON_MAX_DEPTH) return "objects and arrays nest deeper than 10";
    const char closer = **at == '{' ? '}' : ']';
    *at = skip_space(*at + 1);
    for (bool more = **at != closer; more;) {
        const char *mistake = closer == '}' ? skip_name(at) : NULL;
        if (!mistake) mistake = skip_value(at, depth);
        if (mistake) return mistake;
        more = **at == ',';
        if (more) *at = skip_space(*at + 1);
    }
    if (**at != closer) return "expected a comma or a closing bracket";
    ++*at;
    return NULL;
}

static bool skip_word(const char **at, const char *word)
{
    const bool found = strncmp(*at, word, strlen(word)) == 0;
    if (found) *at += strlen(word);
    return found;
}

/* Also skips the space after the value. */
static const char *skip_value(const char **at, int depth)
{
    const char *mistake = NULL;
    if (**at == '{' || **at == '[')
        mistake = skip_items(at, depth + 1);
    else if (**at == '"')
        mistake = skip_string(at);
    else if (!skip_word(at, "true") && !skip_word(at, "false") && !skip_word(at, "null"))
        mistake = skip_number(at);
    if (!mistake) *at = skip_space(*at);
    return mistake;
}

const char *art_json_check(const char *text, size_t length, size_t *offset)
{
    const char *at = skip_space(text);
    const char *mistake = skip_value(&at, 0);
    *offset = (size_t)(at - text);
    if (memchr(text, '\0', length)) return "the file holds NUL bytes; save it as UTF-8, not UTF-16";
    return mistake || *offset == length ? mistake : "text follows the value";
}

bool art_json_string(const char *value, char *decoded, size_t capacity)
{
    if (*value++ != '"') return false;
    for (size_t length = 0; length < capacity; length++, value++) {
        decoded[length] = *value;
        if (*value == '"') {
            decoded[length] = '\0';
            return true;
        }
        if (*value != '\\') continue;
        if (*++value == 'u') {
            const long code =
                strtol((char[]){value[1], value[2], value[3], value[4], '\0'}, NULL, 16);
            decoded[length] = (char)(code > 0 && code < 128 ? code : '?');
            value += 4;
        } else {
            decoded[length] = "\"\\/\b\f\n\r\t"[strchr(escape_letters, *value) - escape_letters];
        }
    }
    return false;
}

const char *art_json_member(const char *object, const char *key)
{
    const char *found = NULL;
    const char *at = object ? skip_space(object) : "";
    for (bool more = *at == '{'; more; more = *at == ',') {
        at = skip_space(at + 1);
        char name[64];
        const bool matches = art_json_string(at, name, sizeof name) && strcmp(name, key) == 0;
        if (skip_name(&at)) break; /* the object is empty */
        if (matches) found = at;
        skip_value(&at, 0);
    }
    return found;
}
