#include "level/read/words.h"

enum class { PLAIN, GAP, EQUALS, COMMENT };

enum {
    IDEOGRAPHIC_COMMA = 0x3001,
    WIDE_OFFSET = 0xfee0 /* from an ASCII character to its full-width form */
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
__attribute__((noinline)) static const char *skip_any(const char *at, const char *end,
                                                      enum class class)
{
    for (struct p2_span rest = {at, end}; at < end; at = rest.at) {
        uint32_t code = p2_take_character(&rest);
        if ((code < 0x80 ? ASCII_CLASS[code] : is_wide_gap(code) ? GAP : PLAIN) != class)
            break;
    }
    return at;
}

/* The same, and quick while they are ASCII. */
static inline const char *skip(const char *at, const char *end, enum class class)
{
    for (; at < end; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte >= 0x80)
            return skip_any(at, end, class);
        if (ASCII_CLASS[byte] != class)
            break;
    }
    return at;
}

/* Most of a large level is plain, so that is skipped eight bytes at a time. A subtraction borrows,
 * and so sets a byte's top bit, where the byte is below a hyphen or equals ; or =. */
static inline const char *end_of_word(const char *at, const char *end)
{
    for (; end - at >= 8; at += 8) {
        uint64_t bytes = p2_eight_bytes(at);
        uint64_t doubtful = bytes | (bytes - P2_EACH_BYTE('-')) |
                            ((bytes ^ P2_EACH_BYTE(';')) - P2_EACH_BYTE(1)) |
                            ((bytes ^ P2_EACH_BYTE('=')) - P2_EACH_BYTE(1));
        doubtful &= P2_EACH_BYTE(0x80);
        if (doubtful)
            return skip(at + __builtin_ctzll(doubtful) / 8, end, PLAIN);
    }
    return skip(at, end, PLAIN);
}

struct p2_span p2_take_word(struct p2_words *words)
{
    struct p2_span taken = words->word;
    const char *end = words->rest.end, *at = skip(words->rest.at, end, GAP);
    words->word = (struct p2_span){at, at < end && *at == '=' ? at + 1 : end_of_word(at, end)};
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
        return first == 'i' ? p2_span_is(word, "inf") || p2_span_is(word, "infinity")
                            : first == 'n' && p2_span_is(word, "nan");
    uint32_t code = p2_take_character(&word);
    return code == P2_MINUS_SIGN || code == P2_EN_DASH ||
           (code >= WIDE_OFFSET + '+' && code <= WIDE_OFFSET + '9');
}

bool p2_at_name(const struct p2_words *words)
{
    if (!p2_more_words(words) || p2_before_equals(words))
        return false;
    int first = p2_lower(*words->word.at);
    return (first >= 'a' && first <= 'z') || !p2_looks_numeric(words->word);
}

size_t p2_take_numeric(struct p2_words *words, struct p2_span *run)
{
    size_t count = 0;
    for (run->at = run->end = words->word.at; p2_looks_numeric(words->word); count++)
        run->end = p2_take_word(words).end;
    return count;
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
