/* Adding predictions to the event queue. Each call is false if out of memory. */
#ifndef P2_SCHEDULE_H
#define P2_SCHEDULE_H

#include "impacts/trajectory.h"
#include "world/sensors.h"

/* Predictions go to the list of a part, which has a thread of its own, or with no list to the
 * queue.
 */
static inline bool p2_expect(struct p2_context *ctx, p2_predictions *list, double time, uint32_t a,
                             uint32_t b)
{
    if (!(time <= ctx->slice.dt))
        return true;
    struct p2_prediction prediction = {time, a, b, p2_stamp_of(ctx, a),
                                       b & P2_OBSTACLE_KEY ? 0 : p2_stamp_of(ctx, b)};
    return list ? P2_PUSH(*list, prediction) : p2_queue_add(&ctx->loop.queue, prediction);
}

/* A pending ball will find the pair when its own turn comes. */
static inline bool p2_expect_ball(struct p2_context *ctx, p2_predictions *list,
                                  const struct p2_trajectory *a, uint32_t other)
{
    struct p2_trajectory b = p2_trajectory_of(ctx, other, a->time);
    return (b.flags & (P2_ABSENT | P2_PENDING)) || p2_encounter_is_clear(p2_encounter_of(a, &b)) ||
           p2_expect(ctx, list, p2_toi_balls(ctx, a, &b), a->index, other);
}

static inline bool p2_expect_look(struct p2_context *ctx, p2_predictions *list, uint32_t index,
                                  const struct p2_body_state *body_state)
{
    return body_state->until >= ctx->slice.dt ||
           p2_expect(ctx, list, body_state->until, index, P2_LOOK);
}

static inline bool p2_expect_sink(struct p2_context *ctx, p2_predictions *list, uint32_t index,
                                  const struct p2_body_state *body_state)
{
    if (!p2_has_sensors(ctx->world))
        return true;
    double time = p2_sink_time(ctx->world, body_state->radius, body_state->path,
                               body_state->until - body_state->time);
    return p2_expect(ctx, list, body_state->time + time, index, P2_SINK);
}

#endif
