/* A fast path for the impacts of a gas. It has the result that resolve.c would. */
#ifndef P2_FREE_BALLS_H
#define P2_FREE_BALLS_H

#include "impacts/loop.h"

/* Resolves the meeting of two smooth balls that fly freely. Returns false, and does nothing, if
 * they are any others. */
bool p2_resolve_free_balls(struct p2_loop *loop, uint32_t a, uint32_t b);

#endif
