/* From the predictions that fall due at one moment to clusters of meetings. */
#ifndef P2_MEETINGS_H
#define P2_MEETINGS_H

#include "impacts/loop.h"

/* Adds the features of a pair that do meet to loop->meetings, or else predicts it again. */
void p2_examine(struct p2_loop *loop, const struct p2_prediction *prediction);

/* Resolves loop->meetings, cluster by cluster, and empties it. */
void p2_resolve_meetings(struct p2_loop *loop);

#endif
