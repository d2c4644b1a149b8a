/* Impact zones (Provot, 1997), the last resort against tunnelling. Bodies that meet without end
 * move as one for the rest of the interval, so none of them can cross another. In a free zone only
 * their paths change, so they keep their momentum and energy. A motor's takes their velocities too,
 * and the ground's takes those of the bodies that jam. */
#ifndef P2_ZONES_H
#define P2_ZONES_H

#include "impacts/loop.h"

/* Puts the bodies of a pair in one zone. */
void p2_join_zone(struct p2_loop *loop, const struct p2_pair *pair);

/* Gives a body of a zone the zone's motion from now on. */
void p2_follow_zone(struct p2_loop *loop, uint32_t body);

/* Whether zones can do no more for a pair: it moves as one, or is crushed between two anchors. */
bool p2_zones_settle(const struct p2_loop *loop, const struct p2_pair *pair);

#endif
