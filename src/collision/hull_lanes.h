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

/* Two struct p2_hull in each lane. */
struct hull_pairs {
    const void *const *a, *const *b;
    struct placement at;
    lanes aim; /* for the lanes that hold two points: see axis_between_points */
    struct manifold found;
};

/* Replaces the manifolds of the lanes that do not hold two rectangles. */
__attribute__((noinline)) static void collide_others(struct hull_pairs *pairs,
                                                     const lane_ints *rectangles)
{
    struct corners first, second;
    gather_hulls(&first, pairs->a);
    gather_hulls(&second, pairs->b);
    const struct manifold found = collide_hulls(&first, &second, &pairs->at);
    char *out = (char *)&pairs->found;
    for (size_t byte = 0; byte < sizeof found; byte += sizeof(lanes))
        lanes_store(out + byte, lanes_pick(*rectangles, lanes_load(out + byte),
                                           lanes_load((const char *)&found + byte)));
}

/* Finds the manifolds of one group of lanes, whose first hulls are all p2_point_hull. */
P2_INLINE void collide_points(struct hull_pairs *pairs)
{
    struct rectangle b;
    const lane_ints are_rectangles = gather_rectangles(&b, pairs->b);
    pairs->found = collide_point(&b, pairs->at);
    if (lanes_bits(~are_rectangles))
        collide_others(pairs, &are_rectangles);
}

/* Finds the manifolds of up to CHUNK groups of lanes. */
__attribute__((unused)) static void collide_chunk(struct hull_pairs *pairs, size_t count)
{
    struct rectangle_pair rectangles[CHUNK];
    struct corner_pair corners[CHUNK];
    lane_ints are_rectangles[CHUNK];
    unsigned any = 0;
    for (size_t k = 0; k < count; k++) {
        struct rectangle a, b;
        are_rectangles[k] = gather_rectangles(&a, pairs[k].a) & gather_rectangles(&b, pairs[k].b);
        any |= lanes_bits(are_rectangles[k]);
        rectangles[k] = face_rectangles(&a, &b, pairs[k].at);
    }
    for (size_t k = 0; any && k < count; k++) {
        const struct xy *halves = rectangles[k].halves;
        const lane_ints points = (halves[0].x + halves[0].y) + (halves[1].x + halves[1].y) == 0;
        corners[k] = nearest_corners(&rectangles[k].faces, &rectangles[k].at,
                                     lanes_pick(points, pairs[k].aim, (lanes){0}));
    }
    for (size_t k = 0; k < count; k++) {
        pairs[k].found = !any ? (struct manifold){0}
                              : manifold_of(rectangles[k].faces, corners[k],
                                            separation_along(&rectangles[k], corners[k].normal),
                                            &rectangles[k].at);
        if (lanes_bits(~are_rectangles[k]))
            collide_others(&pairs[k], &are_rectangles[k]);
    }
}

#endif
