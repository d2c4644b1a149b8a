/* A slanted edge has a large AABB, most of which is far from it. If no force can change its path,
 * it also keeps within a slab about its line, which the broad phase tests as well. */
#ifndef P2_SLABS_H
#define P2_SLABS_H

#include "collision/bounds.h"
#include "collision/curves.h"
#include "collision/grid.h"

/* In the drifting frame. A slab with no normal holds everything. */
struct p2_slab {
    vec point, normal;
    double half_width;
};

static inline struct p2_slab p2_slab_of(const struct p2_shapes *shapes, vec drift, uint32_t shape)
{
    const struct p2_bodies *bodies = shapes->bodies;
    const struct p2_state *state = &bodies->states.at[p2_carriers_of(shapes, shape).first];
    if (!(shape & P2_STATIC) && !(p2_shape_is_convex(shapes, shape) && (state->flags & P2_MOTOR)))
        return (struct p2_slab){0};
    struct p2_core core = p2_core_at(shapes, shape, 0);
    if (core.count != 2 || p2_shape_is_curve(shapes, shape))
        return (struct p2_slab){0};
    vec normal = vec_unit(vec_perp(vec_sub(core.points[1], core.points[0])), (vec){0, 0});
    double speed = fabs(vec_dot(vec_sub(state->velocity, drift), normal)) +
                   fabs(state->spin) * p2_shape_extent(shapes, shape);
    return (struct p2_slab){core.points[0], normal,
                            p2_shape_radius(shapes, shape) + speed * bodies->dt};
}

/* Whether a box, given by its centre from the slab's point and by half its size, meets the slab. */
P2_INLINE bool p2_slab_meets(struct p2_slab slab, vec centre, vec half)
{
    return fabs(vec_dot(centre, slab.normal)) <=
           slab.half_width + half.x * fabs(slab.normal.x) + half.y * fabs(slab.normal.y);
}

/* Keeps the items whose first bounds meet a shape's slab, and counts them. All of them overlap its
 * AABB, so their wrapped centres can be trusted unless one of the two boxes is vast. */
static inline size_t p2_keep_in_slab(const struct p2_grid *grid, struct p2_slab slab,
                                     struct p2_aabb box, uint32_t *items, size_t count)
{
    const double vast = 0x1p29, metres = 1 / grid->units;
    if (vec_is_zero(slab.normal) ||
        (box.high.x - box.low.x + box.high.y - box.low.y) * grid->units > vast)
        return count;
    const uint32_t x = (uint32_t)p2_grid_units(grid, slab.point.x),
                   y = (uint32_t)p2_grid_units(grid, slab.point.y);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct p2_bound bound = grid->bounds.at[items[i]];
        vec centre = {(int32_t)(bound.x - x) * metres, (int32_t)(bound.y - y) * metres};
        vec half = {(bound.half_width + 2) * metres, (bound.half_height + 2) * metres};
        items[kept] = items[i];
        kept += (bound.half_width + bound.half_height > vast) | p2_slab_meets(slab, centre, half);
    }
    return kept;
}

#endif
