/* Contacts, links and joints ask for substeps by their loads of the last tick. This adds what a
 * machine can see coming in this one: a blow, a push, or a load that may snap a link. */
#ifndef P2_LOOK_AHEAD_H
#define P2_LOOK_AHEAD_H

#include "solver/islands.h"

/* Sets `targeted` and `foreseen_rate` in the islands, which must have their sums. */
void p2_look_ahead(struct p2_islands *islands, const struct p2_bodies *bodies,
                   const struct p2_contacts *contacts);

#endif
