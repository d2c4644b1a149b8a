/* The one pair filter: whether two shapes collide, by which features, and with what material. */
#ifndef P2_PAIR_FILTER_H
#define P2_PAIR_FILTER_H

#include "collision/shapes.h"

enum {
    P2_WHOLE = P2_MAX_CORNERS, /* in place of a corner's number: the whole core */
    P2_MAX_FEATURE_PAIRS = 2 * P2_MAX_CORNERS
};

/* Two shapes whose bounds overlap, the lesser first. */
struct p2_shape_pair {
    uint32_t a, b;
};

P2_INLINE struct p2_shape_pair p2_ordered_pair(uint32_t a, uint32_t b)
{
    return (struct p2_shape_pair){a < b ? a : b, a < b ? b : a};
}

/* Two features that collide. If one is a link it is b, and a is a single point. Otherwise a's body
 * can move, and is a ball if either is a ball that can. */
struct p2_pair {
    uint32_t a, b; /* shapes */
    uint8_t a_corner, b_corner;
    uint8_t surface;    /* see surfaces.h */
    uint32_t bodies[3]; /* a's, b's, and a link's second ball or else the ground */
    double a_radius, b_radius;
    double size; /* m: see tuning.h */
    double bounce, friction;
};

/* Stores the pairs of features by which two shapes collide, and counts them. That is one pair of
 * whole cores, unless a link or a pivot takes part. */
size_t p2_filter_pair(const struct p2_shapes *shapes, struct p2_shape_pair shapes_of_pair,
                      struct p2_pair pairs[P2_MAX_FEATURE_PAIRS]);

/* The first of its bodies that can move, going round from that one. */
static inline uint32_t p2_movable_of(const struct p2_bodies *bodies, const struct p2_pair *pair,
                                     size_t from)
{
    while (!p2_is_movable(bodies, pair->bodies[from % 3]))
        from++;
    return pair->bodies[from % 3];
}

static inline double p2_reach(const struct p2_pair *pair)
{
    return pair->a_radius + pair->b_radius;
}

/* The deepest overlap that any load can cause. */
static inline double p2_max_depth(double reach, double size)
{
    return p2_min((1 - P2_CORE_CLEARANCE) * reach, size);
}

/* The same for any pair, given the flags of its bodies. One that is flush starts nearly as deep as
 * it can be. */
static inline double p2_max_depth_of(const struct p2_pair *pair, uint32_t flags)
{
    return flags & P2_FLUSH ? p2_reach(pair) * (1 - P2_GRAZE / 2)
                            : p2_max_depth(p2_reach(pair), pair->size);
}

static inline struct p2_core p2_feature_of(struct p2_core core, uint8_t corner)
{
    return corner == P2_WHOLE ? core : (struct p2_core){{core.points[corner]}, 1};
}

/* Of a ball or a convex piece. That of a single corner is stored in `spare`. */
P2_INLINE const struct p2_hull *p2_feature_hull(const struct p2_shapes *shapes, uint32_t shape,
                                                uint8_t corner, struct p2_hull *spare)
{
    if (p2_shape_is_ball(shapes, shape) || corner == P2_WHOLE)
        return p2_whole_hull(shapes, shape);
    struct p2_core core = p2_feature_of(p2_convex_of(shapes, shape)->core, corner);
    *spare = p2_hull_of(&core);
    return spare;
}

#endif
