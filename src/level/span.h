/* String views into a level's text, and classes of characters. The text is UTF-8, in which an
 * ill-formed byte is read as Latin-1. Nothing here depends on the locale. */
#ifndef P2_SPAN_H
#define P2_SPAN_H

#include "base/utf8.h"

#include <phys2d/text.h>

#include <string.h>

enum { P2_EN_DASH = 0x2013, P2_MINUS_SIGN = 0x2212, P2_BYTE_ORDER_MARK = 0xfeff };

struct p2_span {
    const char *at, *end;
};

static inline struct p2_span p2_span_of(const char *text)
{
    return (struct p2_span){text, text + strlen(text)};
}

static inline size_t p2_span_size(struct p2_span span)
{
    return (size_t)(span.end - span.at);
}

/* What comes before the first `byte`, or all of it. */
static inline struct p2_span p2_span_before(struct p2_span span, char byte)
{
    const char *found = memchr(span.at, byte, p2_span_size(span));
    return (struct p2_span){span.at, found ? found : span.end};
}

/* Eight bytes as one number, the first lowest, and a byte repeated eight times to match. */
#define P2_EACH_BYTE(byte) (0x0101010101010101U * (byte))
static inline uint64_t p2_eight_bytes(const char *at)
{
    uint64_t bytes = 0;
    memcpy(&bytes, at, sizeof bytes);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    bytes = __builtin_bswap64(bytes);
#endif
    return bytes;
}

static inline bool p2_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline int p2_lower(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

/* True if the span spells a lower-case word, in any case. */
static inline bool p2_span_is(struct p2_span span, const char *word)
{
    for (; span.at < span.end; span.at++, word++)
        if (!*word || (*span.at != *word && p2_lower(*span.at) != *word))
            return false;
    return !*word;
}

/* Removes the first character of a span that is not empty, and returns its code point. */
static inline uint32_t p2_take_character(struct p2_span *span)
{
    return p2_utf8_decode(&span->at, p2_span_size(*span));
}

size_t p2_character_count(struct p2_span span);

/* Spaces of any width, tabs, and marks that take no room. */
bool p2_is_blank(uint32_t code);

/* Letters of any script, with their accents. */
bool p2_is_letter(uint32_t code);

/* The character itself if it is safe to show; a space for a blank, and `?` for a control. */
uint32_t p2_showable(uint32_t code);

/* Copies a span as UTF-8 that is safe to show, with a NUL. False if it had to be cut short. */
bool p2_copy_showable(char *text, size_t room, struct p2_span span);

/* The span without the blanks at either end. */
struct p2_span p2_trim(struct p2_span span);

#endif
