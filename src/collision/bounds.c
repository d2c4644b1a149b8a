#include "collision/bounds.h"

/* No bound covers less of a tick, which limits how often a fast body needs a new one. */
enum { MAX_BOUNDS_PER_TICK = 512 };

struct p2_aabb p2_convex_bound(const struct p2_shapes *shapes, p2_axes drift, uint32_t shape,
                               double time)
{
    const struct p2_bodies *bodies = shapes->bodies;
    const uint32_t body = shapes->carriers.at[shape - shapes->first_convex],
                   outline = body - bodies->first_outline;
    const struct p2_hull *hull = p2_piece_hull(shapes, shape);
    const struct p2_state *state = &bodies->states.at[body];
    p2_axes pull = p2_axes_of(p2_acceleration_of(bodies, body)),
            velocity = p2_axes_of(state->velocity) - drift, anchor = p2_axes_of(state->position);
    struct p2_motion turning = {.spin = state->spin};
    vec rotation = bodies->rotations.at[outline];
    if (time > 0 || (state->flags & P2_EXTENDED)) {
        turning = p2_motion_at(bodies, body, time);
        rotation = p2_rotated(rotation, turning.angle);
        anchor += (velocity + pull * (time / 2)) * time;
        velocity += pull * time;
    }
    const double dt = p2_until(bodies, body) - time;
    const struct p2_core_box core =
        p2_core_box_of(&hull->rectangle, rotation, p2_turn_bound(&turning, dt));
    p2_axes mean = (velocity + pull * (dt / 2)) * (dt / 2), size = p2_axes_abs(pull);
    p2_axes half = p2_axes_abs(mean) + (size[0] + size[1]) * (dt * dt / 8);
    double own = state->flags & P2_MOTOR ? 0 : bodies->outline_properties.at[outline].size;
    half +=
        core.half + (state->radius + p2_bound_margin(own, 2 * (half[0] + half[1]), state->flags));
    anchor += mean + core.centre;
    return (struct p2_aabb){p2_vec_of(anchor - half), p2_vec_of(anchor + half)};
}

/* A ball is at least as thick as its links. */
struct p2_aabb p2_link_bound(const struct p2_shapes *shapes, p2_axes drift, uint32_t shape,
                             double time)
{
    const struct p2_link_state *link = p2_link_of(shapes, shape);
    return p2_aabb_union(p2_ball_bound(shapes->bodies, p2_vec_of(drift), link->a, time),
                         p2_ball_bound(shapes->bodies, p2_vec_of(drift), link->b, time));
}

void p2_limit_travel(struct p2_bodies *bodies, vec drift, uint32_t body, double time,
                     double distance)
{
    struct p2_path path = p2_path_at(bodies, body, time);
    double dt = p2_until(bodies, body) - time;
    struct p2_aabb box = p2_travel_box(path, drift, dt);
    double travel = p2_max(box.high.x - box.low.x, box.high.y - box.low.y);
    if (travel <= distance)
        return;
    double shorter = p2_max(dt * distance / travel, bodies->dt / MAX_BOUNDS_PER_TICK);
    if (shorter < dt)
        p2_extend(bodies, body)->until = time + shorter;
}
