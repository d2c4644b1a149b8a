#include "level/words.h"

enum class { PLAIN, GAP, EQUALS, COMMENT };

enum {
    IDEOGRAPHIC_COMMA = 0x3001,
    WIDE_OFFSET = 0xfee0, /* from an ASCII character to its full-width form */
    EN_DASH = 0x2013
};

static const uint8_t ASCII_CLASS[128] = {
    [' '] = GAP, ['\t'] = GAP, ['\f'] = GAP, ['\v'] = GAP,   [','] = GAP,
    [';'] = GAP, ['('] = GAP,  [')'] = GAP,  ['='] = EQUALS, ['#'] = COMMENT};

static bool is_wide_gap(uint32_t code)
{
    return p2_is_blank(code) || code == IDEOGRAPHIC_COMMA ||
           (code > WIDE_OFFSET + ' ' && code < WIDE_OFFSET + 128 &&
            ASCII_CLASS[code - WIDE_OFFSET] == GAP);
}

/* Skips the characters of one class, which is PLAIN or GAP. */
static inline const char *skip(const char *at, const char *end, enum class class)
{
    while (at < end) {
        unsigned char byte = (unsigned char)*at;
        if (byte < 0x80) {
            if (ASCII_CLASS[byte] != class)
                break;
            at++;
            continue;
        }
        struct p2_span rest = {at, end};
        if (is_wide_gap(p2_take_character(&rest)) != (class == GAP))
            break;
        at = rest.at;
    }
    return at;
}

struct p2_span p2_take_word(struct p2_words *words)
{
    struct p2_span taken = words->word;
    const char *end = words->rest.end, *at = skip(words->rest.at, end, GAP);
    words->word = (struct p2_span){at, at < end && *at == '=' ? at + 1 : skip(at, end, PLAIN)};
    words->rest.at = words->word.end;
    return taken;
}

struct p2_words p2_words_of(struct p2_span line)
{
    struct p2_words words = {.rest = line};
    p2_take_word(&words);
    return words;
}

bool p2_take_equals(struct p2_words *words)
{
    if (!p2_more_words(words) || *words->word.at != '=')
        return false;
    p2_take_word(words);
    return true;
}

bool p2_before_equals(const struct p2_words *words)
{
    const char *next = skip(words->rest.at, words->rest.end, GAP);
    return next < words->rest.end && *next == '=';
}

bool p2_looks_numeric(struct p2_span word)
{
    if (word.at == word.end)
        return false;
    int first = p2_lower(*word.at);
    if (p2_is_digit(*word.at) || first == '-' || first == '+' || first == '.')
        return true;
    if (first >= 'a' && first <= 'z')
        return p2_span_is(word, "nan") || p2_span_is(word, "inf") || p2_span_is(word, "infinity");
    uint32_t code = p2_take_character(&word);
    return code == P2_MINUS_SIGN || code == EN_DASH ||
           (code >= WIDE_OFFSET + '+' && code <= WIDE_OFFSET + '9');
}

bool p2_has_tight_comma(struct p2_span span)
{
    for (bool after_digit = false; span.at < span.end;) {
        bool digit = p2_is_digit(*span.at);
        uint32_t code = p2_take_character(&span);
        bool comma = code == ',' || code == WIDE_OFFSET + ',';
        if (comma && after_digit && span.at < span.end && p2_is_digit(*span.at))
            return true;
        after_digit = digit;
    }
    return false;
}
