/* The one UTF-8 coder (RFC 3629). It is all inline, so the programs may include it too.
 *
 * Decoding never fails. A byte that does not begin a well-formed sequence is read by itself, as
 * Latin-1. Overlong forms, surrogates and code points past U+10FFFF are not well formed. */
#ifndef P2_UTF8_H
#define P2_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { P2_UTF8_MAX = 4 }; /* bytes in a character */

static inline bool p2_utf8_is_continuation(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* The length of the sequence that a lead byte announces; 1 for any other byte. */
static inline size_t p2_utf8_size(unsigned char lead)
{
    return lead < 0xc2 || lead > 0xf4 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

/* Returns the code point at *text and moves past it. At least one byte must be `available`. No byte
 * after a NUL is read, so SIZE_MAX will do for a C string. */
static inline uint32_t p2_utf8_decode(const char **text, size_t available)
{
    static const uint32_t min_code[] = {0, 0, 0x80, 0x800, 0x10000};
    const char *bytes = (*text)++;
    unsigned char lead = (unsigned char)bytes[0];
    size_t size = p2_utf8_size(lead);
    if (size == 1 || size > available)
        return lead;

    uint32_t code = lead & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if (!p2_utf8_is_continuation(bytes[i]))
            return lead;
        code = code << 6 | ((unsigned char)bytes[i] & 0x3fU);
    }
    if (code < min_code[size] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return lead;
    *text = bytes + size;
    return code;
}

/* Writes a code point, with no NUL after it, and returns its length in bytes. */
static inline size_t p2_utf8_encode(uint32_t code, char bytes[P2_UTF8_MAX])
{
    size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(size == 1 ? code : code | 0xf00U >> size);
    return size;
}

/* In well-formed text, the start of the character that ends at an offset above 0. */
static inline size_t p2_utf8_previous(const char *text, size_t offset)
{
    do
        offset--;
    while (offset > 0 && p2_utf8_is_continuation(text[offset]));
    return offset;
}

#endif
