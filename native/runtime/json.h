/* Just enough JSON for a configuration file: validation, and looking up members in place. */
#ifndef ART_RUNTIME_JSON_H
#define ART_RUNTIME_JSON_H

#include <stdbool.h>
#include <stddef.h>

enum { ART_JSON_MAX_DEPTH = 10 };

/* Returns NULL if the NUL-terminated `length` bytes are one JSON value. If not, returns what is
 * wrong and sets *offset. Strings may hold any encoding. */
const char *art_json_check(const char *text, size_t length, size_t *offset);

/* The rest take pointers into text that passed that check. */

/* The first character of the last member named `key`; NULL if there is none, or no object. */
const char *art_json_member(const char *object, const char *key);

/* Decodes a string value, with ? for what is not ASCII. False if it is no string or does not fit.
 */
bool art_json_string(const char *value, char *decoded, size_t capacity);

#endif
