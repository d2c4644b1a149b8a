/* Parsing checks the level format's syntax and leaves the rounding to strtod. Short decimals, which
 * are nearly all that people type, take Clinger's fast path instead: one exact multiply or divide.
 */
#include "level/decimal.h"

#include <math.h>
#include <stdlib.h>

enum {
    EXACT_DIGITS = 15,      /* a double holds any whole number this long */
    TELLING_DIGITS = 780,   /* a point half way between two doubles has at most 768 */
    EXACT_TENS = 22,        /* 10^22 is the last power that a double holds */
    HUGE_EXPONENT = 1 << 29 /* beyond any double, even after a whole level of zeros */
};

static const double POWER_OF_TEN[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                      1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                      1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* The digits, read as a whole number with the point left out, times 10^exponent. */
struct decimal {
    struct p2_span digits; /* from the first that is not 0 */
    uint64_t value;        /* of use if there are at most EXACT_DIGITS */
    int64_t count, exponent;
};

/* Skips a sign, and returns -1 or 1. */
static inline int take_sign(struct p2_span *word)
{
    if (word->at == word->end || p2_is_digit(*word->at))
        return 1;
    struct p2_span rest = *word;
    uint32_t code = p2_take_character(&rest);
    if (code == '+' || code == '-' || code == P2_MINUS_SIGN)
        *word = rest;
    return code == '-' || code == P2_MINUS_SIGN ? -1 : 1;
}

/* Appends a run of digits to a value, and returns where the run ends. */
static const char *append_digits(const char *at, const char *end, uint64_t *value)
{
    for (; at < end && p2_is_digit(*at); at++)
        *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
}

static bool take_digits(struct p2_span *word, struct decimal *decimal)
{
    uint64_t value = 0;
    const char *first = word->at, *point = append_digits(first, word->end, &value), *end = point;
    if (point < word->end && *point == '.')
        end = append_digits(point + 1, word->end, &value);
    int64_t decimals = end > point ? end - point - 1 : 0, count = point - first + decimals;
    bool any = count > 0;
    for (; first < end && (*first == '0' || *first == '.'); first++)
        count -= *first == '0';
    *decimal = (struct decimal){{first, end}, value, count, -decimals};
    word->at = end;
    return any;
}

static bool take_exponent(struct p2_span *word, struct decimal *decimal)
{
    if (word->at == word->end || p2_lower(*word->at) != 'e')
        return true;
    word->at++;
    int sign = take_sign(word);
    const char *first = word->at;
    int64_t exponent = 0;
    for (; word->at < word->end && p2_is_digit(*word->at); word->at++)
        exponent = exponent < HUGE_EXPONENT ? 10 * exponent + (*word->at - '0') : exponent;
    decimal->exponent += sign * exponent;
    return word->at > first;
}

/* strtod is given no decimal point, so that the locale cannot matter. */
static double convert_any(const struct decimal *decimal)
{
    char text[TELLING_DIGITS + PHYS2D_NUMBER_SIZE];
    int kept = 0;
    for (const char *at = decimal->digits.at; at < decimal->digits.end; at++) {
        if (*at != '.' && kept < TELLING_DIGITS)
            text[kept++] = *at;
        else if (*at != '.' && *at != '0')
            text[kept - 1] = '1'; /* all that matters of the tail is that it is not zero */
    }
    (void)snprintf(text + kept, PHYS2D_NUMBER_SIZE, "e%lld",
                   (long long)(decimal->exponent + decimal->count - kept));
    return strtod(text, NULL);
}

static double convert(const struct decimal *decimal)
{
    if (decimal->count == 0)
        return 0;
    if (decimal->count > EXACT_DIGITS || llabs(decimal->exponent) > EXACT_TENS)
        return convert_any(decimal);
    int tens = (int)decimal->exponent;
    double value = (double)decimal->value;
    return tens < 0 ? value / POWER_OF_TEN[-tens] : value * POWER_OF_TEN[tens];
}

bool p2_number_parse(struct p2_span word, double *number)
{
    struct decimal decimal;
    int sign = take_sign(&word);
    if (!take_digits(&word, &decimal) || !take_exponent(&word, &decimal) || word.at != word.end)
        return false;
    *number = sign * convert(&decimal);
    return true;
}

phys2d_status phys2d_number_read(const char *word, double *number)
{
    double value = 0;
    if (!word || !number || !p2_number_parse(p2_span_of(word), &value) || !isfinite(value))
        return PHYS2D_ERR_RANGE;
    *number = value;
    return PHYS2D_OK;
}

double p2_decimal_sum(double a, double b)
{
    for (int tens = 0; tens <= EXACT_TENS; tens++) {
        double scale = POWER_OF_TEN[tens], whole_a = round(a * scale), whole_b = round(b * scale);
        if (fmax(fabs(whole_a), fabs(whole_b)) > POWER_OF_TEN[EXACT_DIGITS])
            break;
        if (whole_a / scale == a && whole_b / scale == b)
            return (whole_a + whole_b) / scale;
    }
    return a + b;
}

struct p2_shown p2_show(double number)
{
    struct p2_shown shown;
    phys2d_number_write(number, shown.text);
    return shown;
}

struct p2_shown p2_show_place(double metres)
{
    return p2_show(floor(metres * 1e6 + 0.5) / 1e6);
}
