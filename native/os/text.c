#include "os/text.h"

#include <stdio.h>

#include "os/array.h"
#include "os/hash.h"

void art_text_add_list(art_text *text, const char *format, va_list arguments)
{
    for (size_t room = 128;
         art_reserve((void *)&text->chars, &text->capacity, text->length + room, 1);) {
        room = text->capacity - text->length;
        va_list copy;
        va_copy(copy, arguments);
        const int added = vsnprintf(text->chars + text->length, room, format, copy);
        va_end(copy);
        if (added < 0) break;
        if ((size_t)added < room) {
            text->length += (size_t)added;
            return;
        }
        room = (size_t)added + 1;
    }
    text->has_gap = true;
    if (text->chars) text->chars[text->length] = '\0';
}

void art_text_add(art_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    art_text_add_list(text, format, arguments);
    va_end(arguments);
}

/* The length of the well-formed multi-byte UTF-8 sequence at `at`, or 0. */
static int sequence_length(const unsigned char *at)
{
    const int length = *at > 0xF4 ? 0 : *at >= 0xF0 ? 4 : *at >= 0xE0 ? 3 : *at >= 0xC2 ? 2 : 0;
    for (int i = 1; i < length; i++)
        if ((at[i] & 0xC0) != 0x80) return 0;
    const bool overlong = (*at == 0xE0 && at[1] < 0xA0) || (*at == 0xF0 && at[1] < 0x90);
    const bool no_character = (*at == 0xED && at[1] >= 0xA0) || (*at == 0xF4 && at[1] >= 0x90);
    return overlong || no_character ? 0 : length;
}

/* How many bytes at `at` may stand in a JSON string as they are. */
static int plain_length(const unsigned char *at)
{
    int length = 0;
    for (;;) {
        const unsigned char c = at[length];
        const int step =
            c >= 0x80 ? sequence_length(at + length) : c >= ' ' && c != '"' && c != '\\';
        if (!step) return length;
        length += step;
    }
}

void art_text_add_json(art_text *text, const char *string)
{
    art_text_add(text, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        const int plain = plain_length(at);
        if (plain)
            art_text_add(text, "%.*s", plain, (const char *)at);
        else
            art_text_add(text, "\\u%04x", *at < 0x80 ? *at : 0xFFFDU);
        at += plain ? plain : 1;
    }
    art_text_add(text, "\"");
}

const char *art_text_chars(const art_text *text)
{
    return text->length ? text->chars : "";
}

void art_text_free(art_text *text)
{
    free(text->chars);
    *text = (art_text){0};
}

typedef struct interned {
    struct interned *next;
    char chars[];
} interned;

const char *art_intern(const char *string)
{
    static interned *buckets[1024];
    const size_t size = strlen(string) + 1;
    interned **bucket = &buckets[art_hash(string, size) % ART_COUNT(buckets)];
    for (const interned *entry = *bucket; entry; entry = entry->next)
        if (strcmp(entry->chars, string) == 0) return entry->chars;
    interned *entry = malloc(sizeof *entry + size);
    if (!entry) return "?";
    memcpy(entry->chars, string, size);
    entry->next = *bucket;
    *bucket = entry;
    return entry->chars;
}
