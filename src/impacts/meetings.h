/* From the predictions that fall due at one moment to clusters of meetings. */
#ifndef P2_MEETINGS_H
#define P2_MEETINGS_H

#include "impacts/loop.h"

/* Whether a second point is level with one that strikes. The ends of a short edge, as on a wheel of
 * many, are nearly level even when it is well tilted. */
static inline bool p2_strike_together(const struct p2_point *first, const struct p2_point *second,
                                      double size)
{
    const double span = vec_length(vec_sub(second->position, first->position));
    return second->gap <= p2_max(first->gap, 0) + P2_DEAD_BAND * p2_min(size, span);
}

/* Adds the features of a pair that do meet to loop->meetings, or else predicts it again. */
void p2_examine(struct p2_loop *loop, const struct p2_prediction *prediction);

/* Fills in a meeting from its pair, unless the two are apart, crossed or only graze. */
bool p2_touches_now(const struct p2_loop *loop, struct p2_meeting *meeting);

/* Whether a pair has a point that may strike within the tick, and fast enough to bounce. */
bool p2_would_bounce(const struct p2_loop *loop, const struct p2_pair *pair);

/* Resolves loop->meetings, cluster by cluster, and empties it. */
void p2_resolve_meetings(struct p2_loop *loop);

/* Resolves the impact of two bodies at their limit, with the contacts that it drives them into. */
void p2_resolve_at_limit(struct p2_loop *loop, const uint32_t ends[2]);

#endif
