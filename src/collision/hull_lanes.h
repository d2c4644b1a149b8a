/* The narrow phase in lanes of floats. */
#ifndef P2_HULL_LANES_H
#define P2_HULL_LANES_H

#include "collision/rectangles.h"

/* From one record of p2_place_record to another. */
P2_INLINE struct xy between(struct quad from, struct quad to)
{
    return (struct xy){(to.of[0] - from.of[0]) + (to.of[2] - from.of[2]),
                       (to.of[1] - from.of[1]) + (to.of[3] - from.of[3])};
}

/* Loads one struct p2_hull for each lane. */
P2_INLINE void gather_hulls(struct corners *corners, const void *const *hulls)
{
    struct quad fields[] = {quad_gather_field(hulls, offsetof(struct p2_hull, x)),
                            quad_gather_field(hulls, offsetof(struct p2_hull, y)),
                            quad_gather_field(hulls, offsetof(struct p2_hull, nx)),
                            quad_gather_field(hulls, offsetof(struct p2_hull, ny))};
#pragma GCC unroll 4
    for (int i = 0; i < P2_MAX_CORNERS; i++) {
        corners->x[i] = fields[0].of[i], corners->y[i] = fields[1].of[i];
        corners->nx[i] = fields[2].of[i], corners->ny[i] = fields[3].of[i];
    }
}

/* Returns the lanes whose hulls are rectangles. */
P2_INLINE lane_ints gather_rectangles(struct rectangle *out, const void *const *hulls)
{
    const struct quad box = quad_gather_field(hulls, offsetof(struct p2_hull, rectangle.centre)),
                      axis = quad_gather_field(hulls, offsetof(struct p2_hull, rectangle.axis));
    *out = (struct rectangle){
        {box.of[0], box.of[1]}, {box.of[2], box.of[3]}, {axis.of[0], axis.of[1]}};
    return axis.of[2] > 0;
}

/* Replaces the manifolds of the lanes that do not hold two rectangles. */
__attribute__((noinline, unused)) static void
collide_others(const void *const *a, const void *const *b, const struct placement *at,
               const lane_ints *rectangles, struct manifold *out)
{
    struct corners first, second;
    gather_hulls(&first, a);
    gather_hulls(&second, b);
    const struct manifold found = collide_hulls(&first, &second, at);
    for (size_t byte = 0; byte < sizeof found; byte += sizeof(lanes))
        lanes_store((char *)out + byte, lanes_pick(*rectangles, lanes_load((char *)out + byte),
                                                   lanes_load((const char *)&found + byte)));
}

/* The manifolds of two struct p2_hull in each lane. */
P2_INLINE void collide_lanes(const void *const *a, const void *const *b, const struct placement *at,
                             struct manifold *out)
{
    struct rectangle first, second;
    const lane_ints rectangles = gather_rectangles(&first, a) & gather_rectangles(&second, b);
    *out = lanes_bits(rectangles) ? collide_rectangles(&first, &second, *at) : (struct manifold){0};
    if (lanes_bits(~rectangles))
        collide_others(a, b, at, &rectangles, out);
}

#endif
