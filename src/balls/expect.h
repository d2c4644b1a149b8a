/* Noting forecasts. Each call is false if out of memory. */
#ifndef P2_EXPECT_H
#define P2_EXPECT_H

#include "balls/flock.h"
#include "physics/sense.h"

/* Forecasts go to the list of a part, which has a thread of its own, or with no list to the queue.
 */
static inline bool p2_expect(struct p2_flock *flock, p2_forecasts *list, double time, uint32_t a,
                             uint32_t b)
{
    if (!(time <= flock->slice.span))
        return true;
    const uint32_t *stamps = flock->stamps.at;
    struct p2_forecast forecast = {time, a, b, stamps[a], b & P2_OBSTACLE_KEY ? 0 : stamps[b]};
    return list ? P2_PUSH(*list, forecast) : p2_queue_add(&flock->sweep.queue, forecast);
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
