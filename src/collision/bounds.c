#include "collision/bounds.h"

/* No bound covers less of a tick, which limits how often a fast body needs a new one. */
enum { MAX_BOUNDS_PER_TICK = 512 };

static struct p2_aabb convex_bound(const struct p2_shapes *shapes, vec drift, uint32_t shape,
                                   double time)
{
    const struct p2_bodies *bodies = shapes->bodies;
    const struct p2_convex *convex = p2_convex_of(shapes, shape);
    struct p2_motion motion = p2_motion_at(bodies, convex->body, time);
    vec rotation = p2_rotation_of(bodies, convex->body, motion.angle);
    struct p2_aabb box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < convex->core.count; i++) {
        vec corner = vec_rotate(convex->core.points[i], rotation);
        box = p2_aabb_union(box, (struct p2_aabb){corner, corner});
    }
    double dt = p2_until(bodies, convex->body) - time;
    struct p2_aabb travel = p2_travel_box(motion.path, drift, dt);
    const struct p2_state *state = &bodies->states.at[convex->body];
    double size = state->flags & P2_MOTOR ? 0 : p2_properties_of(bodies, convex->body).size;
    double room = state->radius + p2_bound_margin(size, travel, state->flags);
    double swing = p2_turn_bound(&motion, dt) * convex->extent, far = convex->extent;
    vec anchor = vec_mul_add(motion.path.position, drift, -time);
    vec low = {p2_max(box.low.x - swing, -far) - room, p2_max(box.low.y - swing, -far) - room};
    vec high = {p2_min(box.high.x + swing, far) + room, p2_min(box.high.y + swing, far) + room};
    return (struct p2_aabb){vec_add(anchor, vec_add(low, travel.low)),
                            vec_add(anchor, vec_add(high, travel.high))};
}

struct p2_aabb p2_shape_bound(const struct p2_shapes *shapes, vec drift, uint32_t shape,
                              double time)
{
    if (p2_shape_is_convex(shapes, shape))
        return convex_bound(shapes, drift, shape, time);
    if (p2_shape_is_ball(shapes, shape))
        return p2_ball_bound(shapes->bodies, drift, shape, time);

    /* A ball is at least as thick as its links. */
    const struct p2_link_state *link = p2_link_of(shapes, shape);
    return p2_aabb_union(p2_ball_bound(shapes->bodies, drift, link->a, time),
                         p2_ball_bound(shapes->bodies, drift, link->b, time));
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
