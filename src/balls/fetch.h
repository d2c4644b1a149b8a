/* Fetching into the cache, for flocks that outgrow it. None of this changes a result.
 * A compiler may drop a call that only fetches, unless it is inlined. */
#ifndef P2_FETCH_H
#define P2_FETCH_H

#include "balls/view.h"

/* How many balls ahead a pass over all of them fetches. */
enum { P2_BALLS_AHEAD = 48 };

P2_INLINE void p2_fetch_onward(const struct p2_ball *ball, const struct p2_ball *end)
{
    if (end - ball > P2_BALLS_AHEAD)
        __builtin_prefetch(ball + P2_BALLS_AHEAD);
}

P2_INLINE void p2_fetch_track(const struct p2_track *track)
{
    __builtin_prefetch(&track->path);
    __builtin_prefetch(&track->bounce);
    __builtin_prefetch(&track->spin_rate);
    __builtin_prefetch(&track->member);
}

P2_INLINE void p2_fetch_course(const struct p2_flock *flock, uint32_t index)
{
    if (p2_track_is_filled(flock, index)) {
        __builtin_prefetch(&p2_track_at(flock, index)->path);
        __builtin_prefetch(&p2_track_at(flock, index)->flags);
    } else {
        __builtin_prefetch(p2_unfilled_ball(flock, index));
    }
}

#endif
