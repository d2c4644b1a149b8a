/* What it takes to tell when two balls will touch. Most pairs are settled by it, with no need of
 * a whole body state. */
#ifndef P2_TRAJECTORY_H
#define P2_TRAJECTORY_H

#include "solver/lazy_state.h"

struct p2_trajectory {
    struct p2_path path; /* from `time` on */
    double time, until, radius;
    uint32_t index; /* of its body state */
    uint32_t flags; /* none, if that is not filled */
};

P2_INLINE struct p2_trajectory p2_trajectory_of(const struct p2_context *ctx, uint32_t index,
                                                double time)
{
    if (p2_state_is_filled(ctx, index)) {
        const struct p2_body_state *body_state = p2_state_at(ctx, index);
        return (struct p2_trajectory){p2_state_path(body_state, time),
                                      time,
                                      body_state->until,
                                      body_state->radius,
                                      index,
                                      body_state->flags};
    }
    const struct p2_ball *ball = p2_unfilled_ball(ctx, index);
    struct p2_path path = {ball->position, ball->velocity, ctx->world->settings.gravity};
    return (struct p2_trajectory){
        p2_path_later(path, time), time, ctx->slice.dt, ball->radius, index, 0};
}

/* Two courses from one time, as the first is seen from the second. */
struct p2_encounter {
    struct p2_path path;
    double dt, reach;
};

static inline struct p2_encounter p2_encounter_of(const struct p2_trajectory *a,
                                                  const struct p2_trajectory *b)
{
    return (struct p2_encounter){{vec_sub(a->path.position, b->path.position),
                                  vec_sub(a->path.velocity, b->path.velocity),
                                  vec_sub(a->path.acceleration, b->path.acceleration)},
                                 p2_max(p2_min(a->until, b->until) - a->time, 0),
                                 a->radius + b->radius};
}

/* Of the square of the reach: a pair that may come this near is looked at exactly. */
#define P2_NEARLY (1 + 1e-3)

/* An acceleration a adds at least p.a t² to a straight line's square. This settles most pairs. */
static inline bool p2_encounter_is_clear(struct p2_encounter pair)
{
    double opening = vec_dot(pair.path.position, pair.path.velocity);
    double bending = vec_dot(pair.path.position, pair.path.acceleration);
    double least = p2_min_distance_squared(pair.path.position, pair.path.velocity, pair.dt) +
                   (bending - fabs(bending)) / 2 * pair.dt * pair.dt;
    return (least > pair.reach * pair.reach * P2_NEARLY) |
           ((opening > 0) & vec_is_zero(pair.path.acceleration));
}

#endif
