/* Noting forecasts. Each call is false if out of memory. */
#ifndef P2_EXPECT_H
#define P2_EXPECT_H

#include "balls/course.h"
#include "physics/sense.h"

/* Forecasts go to the list of a part, which has a thread of its own, or with no list to the queue.
 */
static inline bool p2_expect(struct p2_flock *flock, p2_forecasts *list, double time, uint32_t a,
                             uint32_t b)
{
    if (!(time <= flock->slice.span))
        return true;
    struct p2_forecast forecast = {time, a, b, p2_stamp_of(flock, a),
                                   b & P2_OBSTACLE_KEY ? 0 : p2_stamp_of(flock, b)};
    return list ? P2_PUSH(*list, forecast) : p2_queue_add(&flock->sweep.queue, forecast);
}

/* A pending ball will find the pair when its own turn comes. */
static inline bool p2_expect_ball(struct p2_flock *flock, p2_forecasts *list,
                                  const struct p2_course *a, uint32_t other)
{
    struct p2_course b = p2_course_of(flock, other, a->time);
    return (b.flags & (P2_ABSENT | P2_PENDING)) || p2_encounter_is_clear(p2_encounter_of(a, &b)) ||
           p2_expect(flock, list, p2_forecast_balls(flock, a, &b), a->index, other);
}

static inline bool p2_expect_look(struct p2_flock *flock, p2_forecasts *list, uint32_t index,
                                  const struct p2_track *track)
{
    return track->until >= flock->slice.span ||
           p2_expect(flock, list, track->until, index, P2_LOOK);
}

static inline bool p2_expect_sink(struct p2_flock *flock, p2_forecasts *list, uint32_t index,
                                  const struct p2_track *track)
{
    if (!p2_has_sensors(flock->world))
        return true;
    double time =
        p2_sink_time(flock->world, track->radius, track->path, track->until - track->time);
    return p2_expect(flock, list, track->time + time, index, P2_SINK);
}

#endif
