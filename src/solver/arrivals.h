/* Bodies that are about to land on a large pile. */
#ifndef P2_ARRIVALS_H
#define P2_ARRIVALS_H

#include "solver/groups.h"

/* Puts a body in a pile from the next tick on, if it may then strike one of a large pile without
 * bouncing. In a dense shower several layers land in each tick. If the later ones had impacts,
 * those would drive the first into the pile behind the solver's back, and set off many more events.
 */
void p2_note_arrivals(const struct p2_solver *solver);

#endif
