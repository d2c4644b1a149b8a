/* Exact scaling by powers of two and ten, in big integers, for both parsing and printing. */
#include "level/decimal.h"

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

__attribute__((noinline)) static struct p2_scaled scale_by_limbs(uint64_t factor, int twos,
                                                                 int fives)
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
    return (struct p2_scaled){(uint64_t)big.limbs[1] << 32 | big.limbs[0], !big.inexact};
}

struct p2_scaled p2_scale(uint64_t factor, int twos, int tens)
{
    int shift = -(twos + tens);
#ifdef __SIZEOF_INT128__
    /* Numbers of everyday size take one multiplication. */
    if (tens >= 0 && tens <= FIVES_IN_A_WORD && shift > 0 && shift < 64) {
        __uint128_t product = (__uint128_t)factor * POWER_OF_FIVE[tens];
        uint64_t high = (uint64_t)(product >> 64), low = (uint64_t)product;
        return (struct p2_scaled){high << (64 - shift) | low >> shift, low << (64 - shift) == 0};
    }
#endif
    return scale_by_limbs(factor, -shift, tens);
}

struct p2_binary p2_binary_of(double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    uint64_t leading_one = 1ULL << FRACTION_BITS, fraction = bits & (leading_one - 1);
    int biased = (int)(bits >> FRACTION_BITS & 0x7ff);
    if (biased == 0)
        return (struct p2_binary){fraction, MIN_EXPONENT};
    return (struct p2_binary){leading_one | fraction, MIN_EXPONENT + biased - 1};
}

/* The interval reaches half way to each neighbour, and below a power of two that is half as far.
 * A decimal exactly half way goes to the even significand. */
struct p2_interval p2_interval_of(double number, int tens)
{
    struct p2_binary binary = p2_binary_of(number);
    bool even = binary.significand % 2 == 0;
    bool at_power_of_two =
        binary.significand == 1ULL << FRACTION_BITS && binary.exponent > MIN_EXPONENT;
    uint64_t quarters = 4 * binary.significand;
    struct p2_scaled low =
        p2_scale(quarters - (at_power_of_two ? 1 : 2), binary.exponent - 2, tens);
    struct p2_scaled high = p2_scale(quarters + 2, binary.exponent - 2, tens);
    return (struct p2_interval){low.whole + !(low.exact && even),
                                high.whole - (high.exact && !even)};
}
