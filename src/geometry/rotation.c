/* A portable sine and cosine: Cody-Waite reduction to a quarter turn, then Taylor series. */
#include "geometry/vec.h"

/* π/2 in three parts. The first two have 33 bits, so their multiples up to 2^20 are exact. */
static const double QUARTER_TURN[] = {1.57079632673412561417e+00, 6.07710050630396597660e-11,
                                      2.02226624879595063154e-21};

/* The Taylor series 1 - x²/(k(k+1)) (1 - x²/((k+2)(k+3)) (...)), good to an ulp for |x| <= π/4.
 * It is cos x for k = 1, and sin x / x for k = 2. */
static inline double series(double square, int k)
{
    static const double inverse[] = {0,         1.0 / 2,   1.0 / 6,   1.0 / 12,  1.0 / 20,
                                     1.0 / 30,  1.0 / 42,  1.0 / 56,  1.0 / 72,  1.0 / 90,
                                     1.0 / 110, 1.0 / 132, 1.0 / 156, 1.0 / 182, 1.0 / 210,
                                     1.0 / 240, 1.0 / 272};
    double sum = 1;
#pragma GCC unroll 8
    for (int n = k + 14; n >= k; n -= 2)
        sum = 1 - square * inverse[n] * sum;
    return sum;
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
        return (vec){series(square, 1), angle * series(square, 2)};
    double quarters = floor(angle / 1.57079632679489661923 + 0.5);
    double x = angle;
    for (int i = 0; i < 3; i++)
        x -= quarters * QUARTER_TURN[i];
    x = p2_clamp(x, -1, 1); /* a huge angle has no digits left to reduce */

    vec turn = {series(x * x, 1), x * series(x * x, 2)};
    for (int i = (int)(quarters - 4 * floor(quarters / 4)); i > 0; i--)
        turn = vec_perp(turn);
    return turn;
}
