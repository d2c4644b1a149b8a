/* Printing the shortest decimal that reads back as a given double. As in Ryu, it scales the
 * double's rounding interval to integers and drops digits, but with exact arithmetic and no large
 * table. */
#include "level/decimal.h"

#include <math.h>
#include <string.h>

/* Numbers from 0.00001 to just under 1e16 are written with no exponent. */
enum { MAX_LEADING_ZEROS = 4, MAX_WHOLE_DIGITS = 16, DIGIT_ROOM = 24 };

/* digits * 10^exponent */
struct decimal {
    uint64_t digits;
    int exponent;
};

/* Divides the interval by `by`, if a whole number would still lie in it. */
static inline bool shorten(struct p2_interval *interval, uint64_t by)
{
    struct p2_interval shorter = {(interval->low + by - 1) / by, interval->high / by};
    if (shorter.low > shorter.high)
        return false;
    *interval = shorter;
    return true;
}

/* Of the decimals with the fewest digits that read as this positive number, the nearest to it. */
static struct decimal shortest(double number)
{
    /* 78913 / 2^18 is log10(2). This scale puts neighbouring doubles 10 to 100 apart. */
    struct p2_binary binary = p2_binary_of(number);
    int tens = 1 - ((binary.exponent * 78913 + (400 << 18)) / (1 << 18) - 400);
    struct p2_interval interval = p2_interval_of(number, tens);
    while (shorten(&interval, 10000))
        tens -= 4;
    while (shorten(&interval, 10))
        tens--;
    if (interval.low == interval.high)
        return (struct decimal){interval.low, -tens};

    struct p2_scaled twice = p2_scale(binary.significand, binary.exponent + 1, tens);
    uint64_t nearest = (twice.whole + 1) / 2;
    if (twice.exact && twice.whole % 2 == 1)
        nearest -= nearest % 2;
    return (struct decimal){nearest < interval.low ? interval.low : nearest, -tens};
}

/* Writes digits that end at `end`, and returns where they start. */
static char *put_digits_before(char *end, uint64_t value)
{
#define TEN(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"
    static const char pairs[] =
        TEN("0") TEN("1") TEN("2") TEN("3") TEN("4") TEN("5") TEN("6") TEN("7") TEN("8") TEN("9");
    for (; value >= 10000; value /= 10000) {
        size_t four = (size_t)(value % 10000);
        end -= 4;
        memcpy(end, &pairs[four / 100 * 2], 2);
        memcpy(end + 2, &pairs[four % 100 * 2], 2);
    }
    do
        *--end = (char)('0' + value % 10);
    while ((value /= 10) != 0);
    return end;
}

static char *put(char *to, const char *from, int count)
{
    memcpy(to, from, (size_t)count);
    return to + count;
}

/* Writes digits with the point after the first `whole` of them, padded with zeros to reach it. */
static char *put_with_point(char *to, const char *digits, int count, int whole)
{
    if (whole <= 0)
        return put(put(to, "0.0000", 2 - whole), digits, count);
    if (whole >= count)
        return put(put(to, digits, count), "0000000000000000", whole - count);
    return put(put(put(to, digits, whole), ".", 1), digits + whole, count - whole);
}

static char *put_decimal(char *to, struct decimal decimal)
{
    char room[DIGIT_ROOM], *end = room + sizeof room;
    const char *digits = put_digits_before(end, decimal.digits);
    int count = (int)(end - digits), whole = count + decimal.exponent;
    if (whole >= -MAX_LEADING_ZEROS && whole <= MAX_WHOLE_DIGITS)
        return put_with_point(to, digits, count, whole);

    to = put(put_with_point(to, digits, count, 1), "e-", whole < 1 ? 2 : 1);
    digits = put_digits_before(end, (uint64_t)(whole < 1 ? 1 - whole : whole - 1));
    return put(to, digits, (int)(end - digits));
}

size_t phys2d_number_write(double number, char digits[PHYS2D_NUMBER_SIZE])
{
    char *end = digits;
    if (signbit(number) && !isnan(number))
        *end++ = '-';
    if (number == 0)
        *end++ = '0';
    else if (isfinite(number))
        end = put_decimal(end, shortest(fabs(number)));
    else
        end = put(end, isnan(number) ? "nan" : "inf", 3);
    *end = '\0';
    return (size_t)(end - digits);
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
