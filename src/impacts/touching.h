/* The pairs that an impact acts through at once, though no event of their own is due. */
#ifndef P2_TOUCHING_H
#define P2_TOUCHING_H

#include "impacts/loop.h"

/* Adds them to loop->meetings, and joins them to the meeting of that index in
 * loop->meeting_parents. A pair may then be there more than once. */
void p2_add_touching(struct p2_loop *loop, uint32_t blow);

/* The same for the two bodies of a limit that is struck, while loop->meetings is empty. */
void p2_add_bearing(struct p2_loop *loop, const uint32_t ends[2]);

#endif
