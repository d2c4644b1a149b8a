/* The operations of wide.h on floats. wide_doubles.h says what each does. */
#ifndef P2_WIDE_FLOATS_H
#define P2_WIDE_FLOATS_H

#include "base/lanes.h"

#include <float.h>

#define REAL_EPSILON FLT_EPSILON

enum { WIDTH = LANES };

typedef float real;
typedef lanes wide;
typedef lane_ints wide_mask;

typedef struct {
    wide x, y;
} wide_vec;

#define wide_pick lanes_pick
#define wide_max lanes_max
#define wide_min lanes_min
#define wide_sqrt lanes_sqrt
#define wide_bits lanes_bits
#define wide_abs lanes_abs
#define wide_triple quad
#define wide_gather quad_gather

P2_INLINE wide_vec wide_gather_pairs(const void *const *records, size_t offset)
{
    p2_quad rounded[WIDTH];
#pragma GCC unroll 8
    for (size_t lane = 0; lane < WIDTH; lane++) {
        p2_axes pair;
        memcpy(&pair, (const char *)records[lane] + offset, sizeof pair);
        rounded[lane] = p2_quad_of(pair, (p2_axes){0});
    }
    const struct quad fields = quad_gather(rounded, IN_A_ROW);
    return (wide_vec){fields.of[0], fields.of[1]};
}

P2_INLINE void wide_add_to_records(p2_quad *records, const uint32_t *at, wide x, wide y, wide z)
{
    quad_add(records, at, (struct quad){{x, y, z}});
}

P2_INLINE void wide_to_records(p2_quad records[WIDTH], wide x, wide y, wide z)
{
    quad_scatter(records, IN_A_ROW, (struct quad){{x, y, z}});
}

#endif
