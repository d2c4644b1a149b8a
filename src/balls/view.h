/* In a plain gas most balls only fly, and copying them all would take most of the time. Such a
 * flock is lazy: a track is filled only once its ball has an event, and until then it can be
 * viewed. Its tracks are packed in the order of filling, and each one's berth tells where. */
#ifndef P2_VIEW_H
#define P2_VIEW_H

#include "balls/flock.h"

/* A berth is this plus the track's place in flock->tracks; until it is filled, its ball's index. */
#define P2_FILLED 0x80000000U

/* The balls that can move, in the order of flock->placements. */
static inline struct p2_ball *p2_flock_balls(const struct p2_flock *flock)
{
    return flock->world->balls.at + flock->world->fixed_balls;
}

static inline const struct p2_ball *p2_ball_of(const struct p2_flock *flock, uint32_t index)
{
    return &p2_flock_balls(flock)[flock->order.at[index]];
}

static inline const struct p2_placement *p2_placement_of(const struct p2_flock *flock,
                                                         uint32_t index)
{
    return &flock->placements.at[flock->order.at[index]];
}

/* As if nothing but gravity acted on its ball, and one envelope lasted the slice. */
static inline void p2_track_fill(const struct p2_flock *flock, uint32_t index, uint32_t which_ball,
                                 struct p2_track *track)
{
    const struct p2_ball *ball = &p2_flock_balls(flock)[which_ball];
    const struct p2_makeup *makeup = p2_makeup_of(flock->world, ball);
    track->path = (struct p2_path){ball->position, ball->velocity, flock->world->settings.gravity};
    track->radius = ball->radius;
    track->flags = ball->flags | (index < flock->grid.count ? 0U : P2_LOFTED);
    track->body = ball->body;
    track->bounce = makeup->bounce;
    track->friction = makeup->friction;
    track->first_load = makeup->first_load;
    track->load_count = makeup->load_count;
    track->time = 0;
    track->until = flock->slice.span;
    track->inverse_mass = makeup->inverse_mass;
    track->angle = ball->angle;
    track->spin = ball->spin;
    track->spin_rate = 0;
    track->lag = (vec){0, 0};
    track->home = (uint32_t)flock->world->fixed_balls + which_ball;
    track->stamp = track->losses = track->doublings = 0;
}

static inline bool p2_track_is_filled(const struct p2_flock *flock, uint32_t index)
{
    return !flock->lazy || (flock->berths.at[index] & P2_FILLED);
}

/* For a track that is filled. */
static inline struct p2_track *p2_track_at(const struct p2_flock *flock, uint32_t index)
{
    return &flock->tracks.at[flock->lazy ? flock->berths.at[index] ^ P2_FILLED : index];
}

/* For one that is not. */
static inline const struct p2_ball *p2_unfilled_ball(const struct p2_flock *flock, uint32_t index)
{
    return &p2_flock_balls(flock)[flock->berths.at[index]];
}

/* The track, which is filled now if it was not. */
static inline struct p2_track *p2_track_take(struct p2_flock *flock, uint32_t index)
{
    if (p2_track_is_filled(flock, index))
        return p2_track_at(flock, index);
    struct p2_track *track = &flock->tracks.at[flock->filled];
    p2_track_fill(flock, index, flock->berths.at[index], track);
    flock->berths.at[index] = P2_FILLED | flock->filled++;
    return track;
}

/* The track, or the same in `spare`. */
static inline const struct p2_track *p2_track_view(const struct p2_flock *flock, uint32_t index,
                                                   struct p2_track *spare)
{
    if (p2_track_is_filled(flock, index))
        return p2_track_at(flock, index);
    p2_track_fill(flock, index, flock->berths.at[index], spare);
    return spare;
}

static inline uint32_t p2_stamp_of(const struct p2_flock *flock, uint32_t index)
{
    return p2_track_is_filled(flock, index) ? p2_track_at(flock, index)->stamp : 0;
}

#endif
