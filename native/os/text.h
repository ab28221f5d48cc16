/* Building strings. */
#ifndef ART_OS_TEXT_H
#define ART_OS_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* Zeroed, it is empty. What does not fit in memory is left out. */
typedef struct art_text {
    char *chars;
    size_t length, capacity;
    bool has_gap; /* something was left out, so it must not serve as a path or as JSON */
} art_text;

void art_text_add(art_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void art_text_add_list(art_text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Adds `string` as a JSON string. Bytes that are not UTF-8 become U+FFFD. */
void art_text_add_json(art_text *text, const char *string);

/* Never NULL. */
const char *art_text_chars(const art_text *text);
void art_text_free(art_text *text);

/* A copy of `string` that lives for ever; equal strings give the same pointer. Gives "?" if memory
 * has run out. Callers hold one common lock. */
const char *art_intern(const char *string);

#endif
