/* Printing the shortest decimal that reads back as a given double. As in Ryu (Adams, 2018), it
 * scales the double's rounding interval to integers and drops digits, but with exact arithmetic and
 * no large table. The C library has no such call, and trying snprintf at 15, 16 and 17 digits
 * against strtod is about 25 times slower, which would be most of the time of a trace. */
#include <phys2d/text.h>

#include <math.h>
#include <string.h>

enum {
    FRACTION_BITS = 52,
    MIN_EXPONENT = -1074,
    FIVES_IN_A_LIMB = 13, /* 5^13 < 2^32 */
    FIVES_IN_A_WORD = 27, /* 5^27 < 2^64 */
    MAX_LIMBS = 36        /* 2^64 times 5^330 or 2^1024 */
};

#define FIVES(first) (first), (first)*5, (first)*25, (first)*125
static const uint64_t POWER_OF_FIVE[] = {FIVES(1ULL),
                                         FIVES(625ULL),
                                         FIVES(390625ULL),
                                         FIVES(244140625ULL),
                                         FIVES(152587890625ULL),
                                         FIVES(95367431640625ULL),
                                         FIVES(59604644775390625ULL)};

/* A finite double's magnitude is significand * 2^exponent. */
struct binary {
    uint64_t significand;
    int exponent;
};

/* A product rounded down, and whether that lost nothing. */
struct scaled {
    uint64_t whole;
    bool exact;
};

/* The decimals that read as a positive double are, times 10^tens, the whole numbers low to high. */
struct interval {
    uint64_t low, high;
};

/* A whole number in base 2^32, least limb first, and whether a division has left a remainder. */
struct big {
    uint32_t limbs[MAX_LIMBS];
    int count;
    bool inexact;
};

static void multiply(struct big *big, uint64_t factor)
{
    uint64_t carry = 0;
    for (int i = 0; i < big->count; i++) {
        carry += big->limbs[i] * factor;
        big->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry)
        big->limbs[big->count++] = (uint32_t)carry;
}

static void divide(struct big *big, uint64_t divisor)
{
    uint64_t rest = 0;
    for (int i = big->count - 1; i >= 0; i--) {
        rest = rest << 32 | big->limbs[i];
        big->limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    big->inexact |= rest != 0;
    if (big->count > 2 && big->limbs[big->count - 1] == 0)
        big->count--;
}

static int at_most(int value, int limit)
{
    return value < limit ? value : limit;
}

__attribute__((noinline)) static struct scaled scale_by_limbs(uint64_t factor, int twos, int fives)
{
    struct big big = {{(uint32_t)factor, (uint32_t)(factor >> 32)}, 2, false};
    for (int left = fives; left > 0; left -= FIVES_IN_A_LIMB)
        multiply(&big, POWER_OF_FIVE[at_most(left, FIVES_IN_A_LIMB)]);
    for (int left = twos; left > 0; left -= 31)
        multiply(&big, 1ULL << at_most(left, 31));
    for (int left = -fives; left > 0; left -= FIVES_IN_A_LIMB)
        divide(&big, POWER_OF_FIVE[at_most(left, FIVES_IN_A_LIMB)]);
    for (int left = -twos; left > 0; left -= 31)
        divide(&big, 1ULL << at_most(left, 31));
    return (struct scaled){(uint64_t)big.limbs[1] << 32 | big.limbs[0], !big.inexact};
}

/* factor * 2^twos * 10^tens, which must be from 1 to 2^64, with `tens` within 330 of 0. */
static struct scaled scale(uint64_t factor, int twos, int tens)
{
    int shift = -(twos + tens);
#ifdef __SIZEOF_INT128__
    /* Numbers of everyday size take one multiplication. */
    if (tens >= 0 && tens <= FIVES_IN_A_WORD && shift > 0 && shift < 64) {
        __uint128_t product = (__uint128_t)factor * POWER_OF_FIVE[tens];
        uint64_t high = (uint64_t)(product >> 64), low = (uint64_t)product;
        return (struct scaled){high << (64 - shift) | low >> shift, low << (64 - shift) == 0};
    }
#endif
    return scale_by_limbs(factor, -shift, tens);
}

static struct binary binary_of(double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    uint64_t leading_one = 1ULL << FRACTION_BITS, fraction = bits & (leading_one - 1);
    int biased = (int)(bits >> FRACTION_BITS & 0x7ff);
    if (biased == 0)
        return (struct binary){fraction, MIN_EXPONENT};
    return (struct binary){leading_one | fraction, MIN_EXPONENT + biased - 1};
}

/* The interval reaches half way to each neighbour, and below a power of two that is half as far.
 * A decimal exactly half way goes to the even significand. */
static struct interval interval_of(double number, int tens)
{
    struct binary binary = binary_of(number);
    bool even = binary.significand % 2 == 0;
    bool at_power_of_two =
        binary.significand == 1ULL << FRACTION_BITS && binary.exponent > MIN_EXPONENT;
    uint64_t quarters = 4 * binary.significand;
    struct scaled low = scale(quarters - (at_power_of_two ? 1 : 2), binary.exponent - 2, tens);
    struct scaled high = scale(quarters + 2, binary.exponent - 2, tens);
    return (struct interval){low.whole + !(low.exact && even), high.whole - (high.exact && !even)};
}

/* Numbers from 0.00001 to just under 1e16 are written with no exponent. */
enum { MAX_LEADING_ZEROS = 4, MAX_WHOLE_DIGITS = 16, DIGIT_ROOM = 24 };

/* digits * 10^exponent */
struct decimal {
    uint64_t digits;
    int exponent;
};

/* Divides the interval by `by`, if a whole number would still lie in it. */
static inline bool shorten(struct interval *interval, uint64_t by)
{
    struct interval shorter = {(interval->low + by - 1) / by, interval->high / by};
    if (shorter.low > shorter.high)
        return false;
    *interval = shorter;
    return true;
}

/* Of the decimals with the fewest digits that read as this positive number, the nearest to it. */
static struct decimal shortest(double number)
{
    /* 78913 / 2^18 is log10(2). This scale puts neighbouring doubles 10 to 100 apart. */
    struct binary binary = binary_of(number);
    int tens = 1 - ((binary.exponent * 78913 + (400 << 18)) / (1 << 18) - 400);
    struct interval interval = interval_of(number, tens);
    while (shorten(&interval, 10000))
        tens -= 4;
    while (shorten(&interval, 10))
        tens--;
    if (interval.low == interval.high)
        return (struct decimal){interval.low, -tens};

    struct scaled twice = scale(binary.significand, binary.exponent + 1, tens);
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
