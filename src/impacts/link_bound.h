/* A cheap proof that a ball stays clear of a link, which spares most such pairs the pair filter and
 * conservative advancement. */
#ifndef P2_LINK_BOUND_H
#define P2_LINK_BOUND_H

#include "impacts/predict.h"

/* The least that a ball is ahead of one end of a link, along an axis, in the next `dt` seconds. */
P2_INLINE double p2_least_lead(struct p2_path ball, struct p2_path end, vec axis, double dt)
{
    double pull = p2_min(vec_dot(vec_sub(ball.acceleration, end.acceleration), axis), 0);
    double speed = vec_dot(vec_sub(ball.velocity, end.velocity), axis) + pull * dt / 2;
    return vec_dot(vec_sub(ball.position, end.position), axis) + p2_min(speed, 0) * dt;
}

/* Whether a pair is a ball and a link that can have no event from now to `end`: the link is the
 * ball's own, or the axis that separates them now goes on doing so. */
P2_INLINE bool p2_clears_link(const struct p2_loop *loop, struct p2_shape_pair both,
                              enum p2_watch watch, double end)
{
    if (!p2_shape_is_ball(loop->shapes, both.a) || !p2_shape_is_link(loop->shapes, both.b))
        return false;
    const struct p2_bodies *bodies = loop->bodies;
    const struct p2_link_state *link = p2_link_of(loop->shapes, both.b);
    if (link->a == both.a || link->b == both.a)
        return true;
    double radius = bodies->states.at[both.a].radius, reach = radius + link->radius;
    if (watch == P2_FOR_CRUSHING)
        reach -= P2_UNWATCHED_DEPTH * p2_max_depth(reach, radius);
    struct p2_path ball = p2_path_at(bodies, both.a, loop->now),
                   a = p2_path_at(bodies, link->a, loop->now),
                   b = p2_path_at(bodies, link->b, loop->now);
    vec axis = p2_from_segment(a.position, b.position, ball.position);
    double dt = end - loop->now,
           lead = p2_min(p2_least_lead(ball, a, axis, dt), p2_least_lead(ball, b, axis, dt));
    return lead > 0 && lead * lead > reach * reach * vec_length_squared(axis);
}

#endif
