/* A vector of reals, as wide as that of lanes.h. The same rules hold: lanes never mix, and any
 * width gives the same bits. A real is a double, or a float in a file that first defines
 * P2_REALS_ARE_FLOATS. */
#ifndef P2_WIDE_H
#define P2_WIDE_H

#include "geometry/vec.h"

#ifdef P2_REALS_ARE_FLOATS
#include "base/wide_floats.h"
#else
#include "base/wide_doubles.h"
#endif

/* It declares `lane`. */
#define EACH_OF_WIDTH _Pragma("GCC unroll 8") for (size_t lane = 0; lane < WIDTH; lane++)

P2_INLINE wide wide_of(double value)
{
    return (real)value - (wide){0};
}

P2_INLINE bool wide_any(wide_mask truths)
{
    return wide_bits(truths) != 0;
}

/* a where a comparison is true, and 0 elsewhere. */
P2_INLINE wide wide_if(wide_mask truths, wide a)
{
    return (wide)((lane_ints)truths & (lane_ints)a);
}

/* a, kept between -most and most. */
P2_INLINE wide wide_within(wide a, wide most)
{
    return wide_min(wide_max(a, -most), most);
}

P2_INLINE wide_vec wide_of_pairs(const p2_axes pairs[WIDTH])
{
    const void *records[WIDTH];
#pragma GCC unroll 8
    for (size_t lane = 0; lane < WIDTH; lane++)
        records[lane] = &pairs[lane];
    return wide_gather_pairs(records, 0);
}

/* The rest are those of geometry/vec.h. */

P2_INLINE wide_vec wide_vec_of(phys2d_vec a)
{
    return (wide_vec){wide_of(a.x), wide_of(a.y)};
}

P2_INLINE phys2d_vec wide_lane(wide_vec a, size_t lane)
{
    return (phys2d_vec){a.x[lane], a.y[lane]};
}

P2_INLINE void wide_set_lane(wide_vec *a, size_t lane, phys2d_vec value)
{
    a->x[lane] = (real)value.x;
    a->y[lane] = (real)value.y;
}

P2_INLINE wide_vec wide_pick_vec(wide_mask first, wide_vec a, wide_vec b)
{
    return (wide_vec){wide_pick(first, a.x, b.x), wide_pick(first, a.y, b.y)};
}

P2_INLINE wide_vec wide_add(wide_vec a, wide_vec b)
{
    return (wide_vec){a.x + b.x, a.y + b.y};
}

P2_INLINE wide_vec wide_sub(wide_vec a, wide_vec b)
{
    return (wide_vec){a.x - b.x, a.y - b.y};
}

P2_INLINE wide_vec wide_scale(wide_vec a, wide s)
{
    return (wide_vec){a.x * s, a.y * s};
}

P2_INLINE wide_vec wide_mul_add(wide_vec a, wide_vec b, wide s)
{
    return (wide_vec){a.x + b.x * s, a.y + b.y * s};
}

P2_INLINE wide wide_dot(wide_vec a, wide_vec b)
{
    return a.x * b.x + a.y * b.y;
}

P2_INLINE wide wide_cross(wide_vec a, wide_vec b)
{
    return a.x * b.y - a.y * b.x;
}

P2_INLINE wide_vec wide_perp(wide_vec a)
{
    return (wide_vec){-a.y, a.x};
}

P2_INLINE wide wide_length(wide_vec a)
{
    return wide_sqrt(wide_dot(a, a));
}

P2_INLINE wide_vec wide_rotate(wide_vec a, wide_vec turn)
{
    return (wide_vec){a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x};
}

/* As p2_rotation. All these terms of the Taylor series are good to a few ulps of a double up to a
 * quarter of a radian, and the last four to an ulp of a float up to half a radian. `precision` is
 * the epsilon of the type that is needed. */
P2_INLINE wide_vec wide_rotation(wide angle, double precision)
{
    static const vec TERMS[] = {
        {1.0 / 3628800, 1.0 / 39916800}, {1.0 / 40320, 1.0 / 362880}, {1.0 / 720, 1.0 / 5040},
        {1.0 / 24, 1.0 / 120},           {1.0 / 2, 1.0 / 6},          {1, 1}};
    const size_t first = precision < FLT_EPSILON ? 0 : 2;
    const wide s = angle * angle, most = wide_of(first == 0 ? 1.0 / 16 : 1.0 / 4);
    wide_vec rotation = wide_vec_of(TERMS[first]);
#pragma GCC unroll 5
    for (size_t i = first + 1; i < P2_COUNT(TERMS); i++)
        rotation = wide_sub(wide_vec_of(TERMS[i]), wide_scale(rotation, s));
    rotation.y *= angle;
    for (unsigned large = wide_bits(s > most); large; large &= large - 1) {
        size_t lane = (size_t)__builtin_ctz(large);
        wide_set_lane(&rotation, lane, p2_rotation(angle[lane]));
    }
    return rotation;
}

#endif
