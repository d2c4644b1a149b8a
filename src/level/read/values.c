#include "level/read/values.h"
#include "level/decimal.h"
#include "level/read/hints.h"

#include <math.h>

enum { FIRST_DASH = 0x2010, LAST_DASH = 0x2015 }; /* from the hyphen to the horizontal bar */

/* Whether a word goes on from its digits as in 10^3, 2x10^3 or 2*10**3, with any sign for times. */
static bool is_power_of_ten(struct p2_span digits, struct p2_span rest)
{
    uint32_t sign = rest.at < rest.end ? p2_take_character(&rest) : 0;
    if (sign == '^')
        return p2_span_is(digits, "10");
    bool times = sign == 'x' || sign == '*' || sign == 0xd7 || sign == 0xb7;
    return times && p2_span_size(rest) > 2 && memcmp(rest.at, "10", 2) == 0 &&
           !p2_is_digit(rest.at[2]);
}

/* What to write for a word that is no number. */
static const char *number_remedy(struct p2_span word)
{
    struct p2_span digits = {word.at, word.at + (*word.at == '-')};
    while (digits.end < word.end && (p2_is_digit(*digits.end) || *digits.end == '.'))
        digits.end++;
    double number = 0;
    struct p2_span unit = {digits.end, word.end}, rest = word;
    bool has_digits = p2_number_parse(digits, &number);
    if (has_digits && p2_unit_remedy(unit))
        return p2_unit_remedy(unit);
    if (has_digits && is_power_of_ten(digits, unit))
        return "write a power of ten with e, as in 1e3 or 6.67e-11";
    if (p2_span_is(unit, "%"))
        return "write a fraction, such as 0.8 for 80%";
    if (p2_span_before(word, '/').end < word.end || p2_span_before(word, '*').end < word.end)
        return "work it out and write a decimal, such as 0.25";
    uint32_t first = p2_take_character(&rest);
    if (first == '>' || first == '<')
        return "write the number alone, with no sign of comparison";
    if (first >= FIRST_DASH && first <= LAST_DASH)
        return "that is a dash, so type a minus sign in its place";
    return has_digits ? P2_NO_UNIT : "write one such as 2, -0.5 or 1e3";
}

static bool fail_range(struct p2_report *report, struct p2_span word, const struct p2_domain *range,
                       const char *what, double number)
{
    struct p2_quoted quoted = p2_quote(word);
    struct p2_shown low = p2_show(range->low), high = p2_show(range->high);
    if (range->sort == P2_FRACTION)
        return p2_fail(report, word.at, "%s must be from 0 to 1, not %s", what, quoted.text);
    if (number > range->high)
        return p2_fail(report, word.at, "%s is past its limit at %s: write at most %s%s", what,
                       quoted.text, high.text, range->unit);
    if (range->sort == P2_WHOLE)
        return p2_fail(report, word.at, "%s must be a whole number, %s or more, not %s", what,
                       low.text, quoted.text);
    if (range->sort == P2_POSITIVE && number <= 0)
        return p2_fail(report, word.at, "%s must be above 0, not %s", what, quoted.text);
    if (range->low == 0)
        return p2_fail(report, word.at, "%s must be 0 or more, not %s", what, quoted.text);
    return p2_fail(report, word.at, "%s is past its limit at %s: write at least %s%s", what,
                   quoted.text, low.text, range->unit);
}

static bool is_within(const struct p2_domain *range, double number)
{
    return number >= range->low && number <= range->high &&
           (range->sort != P2_POSITIVE || number > 0) &&
           (range->sort != P2_WHOLE || number == floor(number));
}

bool p2_parse_number(struct p2_parser *parser, const struct p2_domain *range, const char *what,
                     double *number)
{
    struct p2_span word = p2_take_word(&parser->words);
    if (word.at == word.end)
        return p2_fail(parser->report, word.at, "%s is missing: write a number here", what);
    if (!p2_number_parse(word, number))
        return p2_fail(parser->report, word.at, "%s must be a number, not %s: %s", what,
                       p2_quote(word).text, number_remedy(word));
    return is_within(range, *number) || fail_range(parser->report, word, range, what, *number);
}

static bool may_follow_a_letter(uint32_t code)
{
    return (code >= '0' && code <= '9') || code == '_' || code == '-' || code == '.';
}

bool p2_parse_name(struct p2_parser *parser, const char *what, char name[P2_NAME_SIZE])
{
    struct p2_span word = p2_take_word(&parser->words);
    size_t size = 0;
    for (struct p2_span rest = word; rest.at < rest.end;) {
        const char *at = rest.at;
        uint32_t code = p2_take_character(&rest);
        if (!(size > 0 && may_follow_a_letter(code)) && !p2_is_letter(code))
            return p2_fail(parser->report, at,
                           "%s cannot take %s: begin a name with a letter, go on with letters, "
                           "digits, _ - and ., and leave out any quotation marks",
                           what, p2_quote(word).text);
        char bytes[P2_UTF8_MAX];
        size_t count = p2_utf8_encode(code, bytes);
        if (size + count > PHYS2D_MAX_NAME)
            return p2_fail(parser->report, word.at,
                           "the name %s is past the limit of %d bytes: shorten it",
                           p2_quote(word).text, PHYS2D_MAX_NAME);
        for (size_t i = 0; i < count; i++)
            name[size++] = bytes[i];
    }
    name[size] = '\0';
    return true;
}
