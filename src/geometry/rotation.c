/* A portable sine and cosine: Cody-Waite reduction to a quarter turn, then Taylor series. */
#include "base/simd.h"
#include "geometry/vec.h"

/* π/2 in three parts. The first two have 33 bits, so their multiples up to 2^20 are exact. */
static const double QUARTER_TURN[] = {1.57079632673412561417e+00, 6.07710050630396597660e-11,
                                      2.02226624879595063154e-21};

/* The Taylor series of cos x and of sin x / x, side by side. They are good to an ulp for |x| <=
 * π/4. */
static inline vec series(double x)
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
    p2_axes sums = TERMS[0];
#pragma GCC unroll 8
    for (size_t i = 1; i < P2_COUNT(TERMS); i++)
        sums = sums * (x * x) + TERMS[i];
    return (vec){sums[0], x * sums[1]};
}

vec p2_rotation(double angle)
{
    /* Most turns are those of a substep, for which four terms are enough. */
    double square = angle * angle;
    if (square < 0x1p-12)
        return (vec){1 - square * (1.0 / 2 - square * (1.0 / 24 - square * (1.0 / 720))),
                     angle *
                         (1 - square * (1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040))))};
    if (square < 0.5)
        return series(angle);
    double quarters = floor(angle / 1.57079632679489661923 + 0.5);
    double x = angle;
    for (int i = 0; i < 3; i++)
        x -= quarters * QUARTER_TURN[i];
    x = p2_clamp(x, -1, 1); /* a huge angle has no digits left to reduce */

    vec turn = series(x);
    static const vec QUARTERS[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    return vec_rotate(turn, QUARTERS[(int)(quarters - 4 * floor(quarters / 4)) & 3]);
}
