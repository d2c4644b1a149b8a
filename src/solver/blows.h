/* An island chooses its substeps as a tick begins, so a small machine must take them ahead of a
 * blow or a new push. */
#ifndef P2_BLOWS_H
#define P2_BLOWS_H

#include "solver/islands.h"

/* 1/s: of the substeps that the island will need once that body of it has been struck. */
double p2_rate_for_blow(const struct p2_island *island, const struct p2_bodies *bodies,
                        const struct p2_target *target);

/* The same for a body that is pushed. Contacts ask by their loads of the last tick, and a linkage
 * can multiply a new force on them. */
double p2_rate_for_push(const struct p2_bodies *bodies, uint32_t body);

#endif
