/* A lasting contact is chosen at the start of a tick. A blow may later set it closing fast enough
 * to bounce, and the solver would take that bounce from it. */
#ifndef P2_RECLAIM_H
#define P2_RECLAIM_H

#include "impacts/loop.h"

/* Takes such contacts from a group before its next interval, and watches them instead. */
void p2_reclaim_contacts(struct p2_loop *loop, uint32_t pace);

#endif
