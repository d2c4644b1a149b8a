/* Swept bounds: the AABB that holds a shape from one time until its path or its bound runs out.
 *
 * They are drawn in a frame that drifts at a steady velocity, so that a cloud which flies as one
 * has small bounds however fast it goes. */
#ifndef P2_BOUNDS_H
#define P2_BOUNDS_H

#include "collision/shapes.h"

#include <float.h>

/* Of a body's travel: room to spare about a first bound, so that few bodies stray from it. */
#define P2_SPARE_TRAVEL 0.1

/* Radii: how far a caged ball may go within one bound. */
#define P2_SKIN 1.0

/* Where a body's anchor goes between two times, as seen from the drifting frame and from where it
 * starts. */
P2_INLINE struct p2_aabb p2_travel_box(struct p2_path path, vec drift, double dt)
{
    return p2_path_aabb((struct p2_path){{0, 0}, vec_sub(path.velocity, drift), path.acceleration},
                        dt, 0);
}

/* The most that a body turns by in `dt` seconds, but no more than takes a point across its circle.
 */
static inline double p2_turn_bound(const struct p2_motion *motion, double dt)
{
    return p2_min((fabs(motion->spin) + fabs(motion->spin_rate) * dt / 2) * dt, 2);
}

/* By how much a body's first bounds are wider than its first path needs. The solver may move it by
 * that much more, and the contact margin lies within it. `travel` is the sum of both axes'. */
P2_INLINE double p2_bound_margin(double size, double travel, uint32_t flags)
{
    return P2_CONTACT_MARGIN / 2 * size + (flags & P2_ENGAGED ? P2_SPARE_TRAVEL * travel : 0);
}

P2_INLINE struct p2_aabb p2_ball_bound(const struct p2_bodies *bodies, vec drift, uint32_t ball,
                                       double time)
{
    const struct p2_state *state = &bodies->states.at[ball];
    struct p2_path path = p2_path_at(bodies, ball, time);
    struct p2_aabb travel = p2_travel_box(path, drift, p2_until(bodies, ball) - time);
    vec centre = vec_mul_add(path.position, drift, -time);
    double room =
        state->radius + p2_bound_margin(state->radius,
                                        travel.high.x - travel.low.x + travel.high.y - travel.low.y,
                                        state->flags);
    if (state->flags & P2_CAGED) {
        travel = (struct p2_aabb){{0, 0}, {0, 0}};
        room += P2_SKIN * state->radius +
                (fabs(bodies->gravity.x) + fabs(bodies->gravity.y)) * bodies->dt * bodies->dt / 2;
    }
    return (struct p2_aabb){{centre.x + travel.low.x - room, centre.y + travel.low.y - room},
                            {centre.x + travel.high.x + room, centre.y + travel.high.y + room}};
}

/* A box about a convex piece's core, from its anchor. */
struct p2_core_box {
    p2_axes centre, half;
};

/* It holds while the piece turns from that rotation by up to `turn`. The padding covers the
 * rounding of floats. */
P2_INLINE struct p2_core_box p2_core_box_of(const struct p2_rectangle *own, vec rotation,
                                            double turn)
{
    const p2_axes along = {rotation.x, rotation.y},
                  axis = along * own->axis[0] + (p2_axes){-rotation.y, rotation.x} * own->axis[1],
                  across = {-axis[1], axis[0]};
    const p2_axes centre = axis * own->centre[0] + across * own->centre[1],
                  far = {own->extent, own->extent};
    const p2_axes half =
        p2_axes_abs(axis) * own->half[0] + p2_axes_abs(across) * own->half[1] + far * turn;
    const p2_axes back = p2_axes_min(half - centre, far), ahead = p2_axes_min(half + centre, far);
    return (struct p2_core_box){(ahead - back) / 2, (ahead + back) / 2 + far * (8 * FLT_EPSILON)};
}

struct p2_aabb p2_convex_bound(const struct p2_shapes *shapes, p2_axes drift, uint32_t shape,
                               double time);
struct p2_aabb p2_link_bound(const struct p2_shapes *shapes, p2_axes drift, uint32_t shape,
                             double time);

P2_INLINE struct p2_aabb p2_shape_bound(const struct p2_shapes *shapes, vec drift, uint32_t shape,
                                        double time)
{
    if (p2_shape_is_ball(shapes, shape))
        return p2_ball_bound(shapes->bodies, drift, shape, time);
    return (p2_shape_is_convex(shapes, shape) ? p2_convex_bound : p2_link_bound)(
        shapes, p2_axes_of(drift), shape, time);
}

/* A box of the drifting frame as the world sees it between two times, or the other way round if the
 * drift is negated. */
static inline struct p2_aabb p2_drifted(struct p2_aabb box, vec drift, double from, double to)
{
    struct p2_aabb shifts = p2_segment_aabb(vec_scale(drift, from), vec_scale(drift, to), 0);
    return (struct p2_aabb){vec_add(box.low, shifts.low), vec_add(box.high, shifts.high)};
}

/* Ends a fast body's bound after it has gone about `distance`, so that the bound stays small. */
void p2_limit_travel(struct p2_bodies *bodies, vec drift, uint32_t body, double time,
                     double distance);

#endif
