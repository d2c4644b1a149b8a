/* Exact sums of doubles and of their products, in a Kulisch accumulator.
 *
 * The sum is one fixed-point number, wide enough for the product of any two doubles, so nothing
 * overflows or underflows and the order of the terms does not matter. A zeroed sum is 0. */
#ifndef P2_EXACT_SUM_H
#define P2_EXACT_SUM_H

#include <stdint.h>

/* A product spans the bits from 2^-2148 to 2^2048. The rest is room for carries. */
enum { P2_EXACT_DIGITS = 136 };

struct p2_exact {
    /* In base 2^32. Carries wait in the upper halves, which have room for 2^29 terms. */
    int64_t digit[P2_EXACT_DIGITS];
    double not_finite; /* the plain sum of such terms */
};

/* fraction times 2^exponent, for a number that a double may not hold. */
struct p2_scaled {
    double fraction; /* 0, or from 0.5 to 1 in size */
    int exponent;
};

void p2_exact_add(struct p2_exact *sum, double term);

/* Both factors must be finite. */
void p2_exact_add_product(struct p2_exact *sum, double a, double b);

/* The sum, rounded once to 53 bits. Both destroy the sum. */
struct p2_scaled p2_exact_round_scaled(struct p2_exact *sum);
double p2_exact_round(struct p2_exact *sum);

#endif
