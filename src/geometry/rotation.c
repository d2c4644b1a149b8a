/* A portable sine and cosine: Cody-Waite reduction to a quarter turn, then Taylor series. */
#include "base/simd.h"
#include "geometry/vec.h"

#include <string.h>

/* π/2 in three parts. The first two have 33 bits, so their multiples up to 2^20 are exact. */
static const double QUARTER_TURN[] = {1.57079632673412561417e+00, 6.07710050630396597660e-11,
                                      2.02226624879595063154e-21};

/* The Taylor series of cos x and of sin x / x, side by side, from the term `first` on. All nine are
 * good to an ulp for |x| <= π/4, and the last seven for |x| <= 1/3. */
P2_INLINE vec series(double x, size_t first)
{
    static const p2_axes TERMS[] = {{1 / 20922789888000.0, 1 / 355687428096000.0},
                                    {-1 / 87178291200.0, -1 / 1307674368000.0},
                                    {1 / 479001600.0, 1 / 6227020800.0},
                                    {-1 / 3628800.0, -1 / 39916800.0},
                                    {1 / 40320.0, 1 / 362880.0},
                                    {-1 / 720.0, -1 / 5040.0},
                                    {1 / 24.0, 1 / 120.0},
                                    {-1 / 2.0, -1 / 6.0},
                                    {1, 1}};
    /* The even and odd terms are summed apart, which halves the chain of operations. */
    const double square = x * x, fourth = square * square;
    p2_axes even = TERMS[first], odd = TERMS[first + 1];
#pragma GCC unroll 3
    for (size_t i = first + 2; i + 1 < P2_COUNT(TERMS); i += 2) {
        even = even * fourth + TERMS[i];
        odd = odd * fourth + TERMS[i + 1];
    }
    const p2_axes sums = (even * square + odd) * square + TERMS[P2_COUNT(TERMS) - 1];
    return (vec){sums[0], x * sums[1]};
}

vec p2_rotation(double angle)
{
    /* Most turns are those of a part of a tick. */
    if (fabs(angle) < 1.0 / 3)
        return series(angle, 2);

    /* Adding 1.5 × 2^52 rounds to a whole number, which is then in the lowest bits. */
    const double shifted = angle * 0.63661977236758134308 + 0x1.8p52, quarters = shifted - 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    double x = angle;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        x -= quarters * QUARTER_TURN[i];
    x = p2_clamp(x, -1, 1); /* a huge angle has no digits left to reduce */

    static const vec QUARTERS[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    return vec_rotate(series(x, 0), QUARTERS[bits % 4]);
}
