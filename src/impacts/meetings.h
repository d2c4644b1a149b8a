/* From the predictions that fall due at one moment to clusters of meetings. */
#ifndef P2_MEETINGS_H
#define P2_MEETINGS_H

#include "impacts/loop.h"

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
