/* Bodies that are about to land on a large pile.
 *
 * In a dense shower several layers land in each tick. If the later ones had impacts, those would
 * drive the first off the solver's paths and into the pile, and set off many more events. */
#ifndef P2_ARRIVALS_H
#define P2_ARRIVALS_H

#include "solver/groups.h"

/* Puts a body of little bounce in a pile from the next tick on, if it flies close behind one that
 * has reached a large pile. */
void p2_note_arrivals(const struct p2_solver *solver);

#endif
