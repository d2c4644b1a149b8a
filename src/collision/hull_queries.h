/* Filling a lane of the kernel that finds manifolds at the start of the tick, and reading it. */
#ifndef P2_HULL_QUERIES_H
#define P2_HULL_QUERIES_H

#include "collision/kernels.h"

/* `lengths` holds the two radii and the pair's size, and `origin` is that of the second hull.
 * Returns the velocity of the first body's anchor past the point of the second that is there. */
P2_INLINE vec p2_place_query(const struct p2_bodies *bodies, const uint32_t both[2], vec origin,
                             p2_quad lengths, size_t lane, struct p2_hull_queries *queries)
{
    const struct p2_state *a = &bodies->states.at[both[0]], *b = &bodies->states.at[both[1]];
    vec velocity = vec_mul_add(vec_sub(a->velocity, b->velocity),
                               vec_perp(vec_sub(a->position, b->position)), -b->spin);
    vec first = p2_rotation_of(bodies, both[0], 0), second = p2_rotation_of(bodies, both[1], 0);
    queries->x[lane] = (float)(a->position.x - origin.x);
    queries->y[lane] = (float)(a->position.y - origin.y);
    queries->travel_x[lane] = (float)(velocity.x * bodies->dt);
    queries->travel_y[lane] = (float)(velocity.y * bodies->dt);
    queries->a_cosine[lane] = (float)first.x, queries->a_sine[lane] = (float)first.y;
    queries->b_cosine[lane] = (float)second.x, queries->b_sine[lane] = (float)second.y;
    queries->a_radius[lane] = lengths[0];
    queries->b_radius[lane] = lengths[1];
    queries->tolerance[lane] = (float)P2_GRAZE * lengths[2];
    return velocity;
}

/* Of the manifold's two points. */
P2_INLINE void p2_closing_speeds(const struct p2_bodies *bodies, const uint32_t both[2],
                                 const struct p2_hull_queries *queries, size_t lane,
                                 double closing[2])
{
    const struct p2_state *a = &bodies->states.at[both[0]], *b = &bodies->states.at[both[1]];
    double a_spin = p2_is_ball(bodies, both[0]) ? 0 : a->spin;
    closing[0] =
        vec_dot(vec_sub(a->velocity, b->velocity), (vec){queries->nx[lane], queries->ny[lane]}) +
        a_spin * queries->a_arm[lane] - b->spin * queries->b_arm[lane];
    closing[1] = closing[0] + (a_spin - b->spin) * queries->spread[lane];
}

#endif
