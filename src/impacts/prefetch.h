/* Fetching into the cache, for scenes that outgrow it. None of this changes a result.
 * A compiler may drop a call that only fetches, unless it is inlined. */
#ifndef P2_PREFETCH_H
#define P2_PREFETCH_H

#include "solver/lazy_state.h"

/* How many balls ahead a pass over all of them fetches. */
enum { P2_BALLS_AHEAD = 48 };

P2_INLINE void p2_fetch_onward(const struct p2_ball *ball, const struct p2_ball *end)
{
    if (end - ball > P2_BALLS_AHEAD)
        __builtin_prefetch(ball + P2_BALLS_AHEAD);
}

P2_INLINE void p2_fetch_state(const struct p2_body_state *body_state)
{
    __builtin_prefetch(&body_state->path);
    __builtin_prefetch(&body_state->bounce);
    __builtin_prefetch(&body_state->spin_rate);
    __builtin_prefetch(&body_state->member);
}

P2_INLINE void p2_fetch_course(const struct p2_context *ctx, uint32_t index)
{
    if (p2_state_is_filled(ctx, index)) {
        __builtin_prefetch(&p2_state_at(ctx, index)->path);
        __builtin_prefetch(&p2_state_at(ctx, index)->flags);
    } else {
        __builtin_prefetch(p2_unfilled_ball(ctx, index));
    }
}

#endif
