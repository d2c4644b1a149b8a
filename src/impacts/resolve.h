/* What happens when bodies meet: the one law of bounce, for any number of points at once. */
#ifndef P2_RESOLVE_H
#define P2_RESOLVE_H

#include "impacts/loop.h"

/* Resolves meetings that share bodies, and makes those bodies pending. `stopped` is NULL, or
 * the two bodies of a limit that is struck with them. */
void p2_resolve(struct p2_loop *loop, const struct p2_meeting *meetings, size_t count,
                const uint32_t *stopped);

/* `a` and `b` are slots. */
P2_INLINE void p2_report_impact(struct p2_loop *loop, uint32_t a, uint32_t b, vec point, vec normal,
                                double impulse)
{
    struct p2_bodies *bodies = loop->bodies;
    bodies->counters.impacts++;
    loop->failed |=
        !p2_impact_add(bodies->world, bodies->start + loop->now, a, b, point, normal, impulse);
}

#endif
