#include "geometry/exact_sum.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    DIGIT_BITS = 32,
    LOWEST_POWER = -1074,         /* of two, in a double */
    UNIT_BIT = -2 * LOWEST_POWER, /* where 2^0 lies in a sum */
    HALF_BITS = 27                /* half a significand: a product of two fits in 64 bits */
};
#define DIGIT_MASK 0xffffffffU

/* sign times whole times 2^power */
struct parts {
    int64_t sign;
    uint64_t whole;
    int power;
};

static struct parts take_apart(double number)
{
    uint64_t bits = 0, hidden_bit = (uint64_t)1 << 52;
    memcpy(&bits, &number, sizeof bits);
    int biased = (int)(bits >> 52 & 0x7ff);
    struct parts parts = {bits >> 63 ? -1 : 1, bits & (hidden_bit - 1), LOWEST_POWER};
    if (biased > 0) {
        parts.whole |= hidden_bit;
        parts.power += biased - 1;
    }
    return parts;
}

static void add_parts(struct p2_exact *sum, struct parts term)
{
    unsigned bit = (unsigned)(term.power + UNIT_BIT), shift = bit % DIGIT_BITS;
    int64_t *digit = &sum->digit[bit / DIGIT_BITS];
    uint64_t upper = term.whole >> (DIGIT_BITS - shift);
    digit[0] += term.sign * (int64_t)(term.whole << shift & DIGIT_MASK);
    digit[1] += term.sign * (int64_t)(upper & DIGIT_MASK);
    digit[2] += term.sign * (int64_t)(upper >> DIGIT_BITS);
}

void p2_exact_add(struct p2_exact *sum, double term)
{
    if (isfinite(term))
        add_parts(sum, take_apart(term));
    else
        sum->not_finite += term;
}

void p2_exact_add_product(struct p2_exact *sum, double a, double b)
{
    struct parts p = take_apart(a), q = take_apart(b);
    uint64_t p_high = p.whole >> HALF_BITS, p_low = p.whole - (p_high << HALF_BITS);
    uint64_t q_high = q.whole >> HALF_BITS, q_low = q.whole - (q_high << HALF_BITS);
    int64_t sign = p.sign * q.sign;
    int power = p.power + q.power;
    add_parts(sum, (struct parts){sign, p_low * q_low, power});
    add_parts(sum, (struct parts){sign, p_low * q_high + p_high * q_low, power + HALF_BITS});
    add_parts(sum, (struct parts){sign, p_high * q_high, power + 2 * HALF_BITS});
}

/* Multiplies by a sign and passes the carries up, so that only the last digit may be negative. */
static void propagate_carries(int64_t *first, int64_t *last, int64_t sign)
{
    int64_t carry = 0;
    for (int64_t *digit = first; digit < last; digit++) {
        int64_t total = sign * *digit + carry;
        *digit = (int64_t)((uint64_t)total & DIGIT_MASK);
        carry = (total - *digit) / ((int64_t)1 << DIGIT_BITS);
    }
    *last = sign * *last + carry;
}

/* Rounds digits whose carries have been propagated, of which `top` is the highest that is not 0. */
static struct p2_scaled round_digits(const int64_t *digit, int bottom, int top)
{
    int spare = 0;
    while (digit[top] << spare < (int64_t)1 << (DIGIT_BITS - 1))
        spare++;
    uint64_t second = top > bottom ? (uint64_t)digit[top - 1] : 0;
    uint64_t third = top > bottom + 1 ? (uint64_t)digit[top - 2] << spare : 0;
    uint64_t leading = ((uint64_t)digit[top] << DIGIT_BITS | second) << spare | third >> DIGIT_BITS;

    /* Whatever lies below these 64 bits can only break a tie, and one bit does that as well. */
    bool more = (third & DIGIT_MASK) != 0;
    for (int i = bottom; i < top - 2; i++)
        more = more || digit[i] != 0;
    return (struct p2_scaled){(double)(leading | more) * 0x1p-64,
                              DIGIT_BITS * (top + 1) - spare - UNIT_BIT};
}

struct p2_scaled p2_exact_round_scaled(struct p2_exact *sum)
{
    int64_t *digit = sum->digit;
    int bottom = 0, top = P2_EXACT_DIGITS - 1;
    while (top > 0 && digit[top - 1] == 0)
        top--;
    while (bottom < top && digit[bottom] == 0)
        bottom++;

    propagate_carries(&digit[bottom], &digit[top], 1);
    bool negative = digit[top] < 0;
    if (negative)
        propagate_carries(&digit[bottom], &digit[top], -1);
    while (top > bottom && digit[top] == 0)
        top--;
    if (digit[top] == 0)
        return (struct p2_scaled){0, 0};

    struct p2_scaled size = round_digits(digit, bottom, top);
    return (struct p2_scaled){negative ? -size.fraction : size.fraction, size.exponent};
}

double p2_exact_round(struct p2_exact *sum)
{
    struct p2_scaled scaled = p2_exact_round_scaled(sum);
    return ldexp(scaled.fraction, scaled.exponent) + sum->not_finite;
}
