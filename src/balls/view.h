/* In a plain gas most balls only fly, and copying them all would take most of the time. Such a
 * flock is lazy: a track is filled only once its ball has an event, and until then it can be
 * viewed. */
#ifndef P2_VIEW_H
#define P2_VIEW_H

#include "balls/flock.h"

/* For the passes over every ball, which work on x and y together. */
typedef double double2 __attribute__((vector_size(16)));
typedef float float2 __attribute__((vector_size(8)));

static inline const struct p2_ball *p2_ball_of(const struct p2_flock *flock, uint32_t index)
{
    return &flock->world->balls.at[flock->world->fixed_balls + flock->order.at[index]];
}

static inline const struct p2_placement *p2_placement_of(const struct p2_flock *flock,
                                                         uint32_t index)
{
    return &flock->placements.at[flock->order.at[index]];
}

/* These fetch into the cache. A compiler may drop a call that does no more, unless it is inlined.
 */
#define P2_FETCHER static inline __attribute__((always_inline)) void

P2_FETCHER p2_fetch_ball(const struct p2_ball *ball)
{
    __builtin_prefetch(&ball->position);
    __builtin_prefetch(&ball->angle);
}

P2_FETCHER p2_fetch_track(const struct p2_track *track)
{
    __builtin_prefetch(&track->path);
    __builtin_prefetch(&track->bounce);
    __builtin_prefetch(&track->spin_rate);
    __builtin_prefetch(&track->member);
}

/* As if nothing but gravity acted on its ball. */
static inline void p2_track_fill(const struct p2_flock *flock, uint32_t index,
                                 struct p2_track *track)
{
    const struct p2_ball *ball = p2_ball_of(flock, index);
    track->path = (struct p2_path){ball->position, ball->velocity, flock->world->settings.gravity};
    track->radius = ball->radius;
    track->flags = ball->flags | (index < flock->grid.count ? 0U : P2_LOFTED);
    track->body = ball->body;
    track->bounce = ball->bounce;
    track->friction = ball->friction;
    track->first_load = ball->first_load;
    track->load_count = ball->load_count;
    track->time = 0;
    track->until = flock->slice.span * p2_placement_of(flock, index)->share;
    track->inverse_mass = ball->inverse_mass;
    track->angle = ball->angle;
    track->spin = ball->spin;
    track->spin_rate = 0;
    track->lag = (vec){0, 0};
    track->home = (uint32_t)flock->world->fixed_balls + flock->order.at[index];
    track->losses = track->stride = 0;
}

static inline bool p2_track_is_filled(const struct p2_flock *flock, uint32_t index)
{
    return !flock->lazy || flock->stamps.at[index] > 0;
}

/* The track, or the same in `spare`. */
static inline const struct p2_track *p2_track_view(const struct p2_flock *flock, uint32_t index,
                                                   struct p2_track *spare)
{
    if (p2_track_is_filled(flock, index))
        return &flock->tracks.at[index];
    p2_track_fill(flock, index, spare);
    return spare;
}

#endif
