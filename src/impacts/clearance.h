/* Cheap proofs that a pair has no event for a while, which spare most pairs the pair filter and the
 * search for a time of impact. */
#ifndef P2_CLEARANCE_H
#define P2_CLEARANCE_H

#include "collision/curves.h"
#include "impacts/predict.h"

/* The least that a ball is ahead of a point, along an axis, in the next `dt` seconds. */
P2_INLINE double p2_least_lead(struct p2_path ball, struct p2_path end, vec axis, double dt)
{
    double pull = p2_min(vec_dot(vec_sub(ball.acceleration, end.acceleration), axis), 0);
    double speed = vec_dot(vec_sub(ball.velocity, end.velocity), axis) + pull * dt / 2;
    return vec_dot(vec_sub(ball.position, end.position), axis) + p2_min(speed, 0) * dt;
}

/* Whether a pair is a ball, and a link or a fixed edge, that can have no event from now to `end`:
 * the link is the ball's own, or the axis that separates them now goes on doing so. */
P2_INLINE bool p2_ball_stays_clear(const struct p2_loop *loop, struct p2_shape_pair both,
                                   enum p2_watch watch, double end)
{
    const struct p2_bodies *bodies = loop->bodies;
    if (!p2_shape_is_ball(loop->shapes, both.a) || both.b < loop->shapes->first_link)
        return false;
    struct p2_path a = {0}, b = {0};
    if (both.b & P2_STATIC) {
        if (p2_shape_is_curve(loop->shapes, both.b))
            return false;
        a.position = p2_obstacle_of(loop->shapes, both.b)->a;
        b.position = p2_obstacle_of(loop->shapes, both.b)->b;
    } else {
        const struct p2_link_state *link = p2_link_of(loop->shapes, both.b);
        if (link->a == both.a || link->b == both.a)
            return true;
        a = p2_path_at(bodies, link->a, loop->now);
        b = p2_path_at(bodies, link->b, loop->now);
    }
    double radius = bodies->states.at[both.a].radius,
           reach = radius + p2_shape_radius(loop->shapes, both.b);
    if (watch == P2_FOR_CRUSHING)
        reach -= P2_UNWATCHED_DEPTH * p2_max_depth(reach, radius);
    struct p2_path ball = p2_path_at(bodies, both.a, loop->now);
    vec axis = p2_from_segment(a.position, b.position, ball.position);
    double dt = end - loop->now,
           lead = p2_min(p2_least_lead(ball, a, axis, dt), p2_least_lead(ball, b, axis, dt));
    return lead > 0 && lead * lead > reach * reach * vec_length_squared(axis);
}

#endif
