/* The pairs that were near at the start of the tick, and are no lasting contacts. Most have an axis
 * that goes on separating them, and need no prediction. */
#ifndef P2_WATCHED_H
#define P2_WATCHED_H

#include "impacts/loop.h"

/* Predicts for all of them, once every group has its first paths. */
void p2_start_watching(struct p2_loop *loop);

/* Predicts again for those of a group that has just got new paths. */
void p2_watch_again(struct p2_loop *loop, uint32_t pace);

#endif
