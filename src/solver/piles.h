/* Which bodies are in a pile in the next tick, by the loads that their contacts bear. */
#ifndef P2_SOLVER_PILES_H
#define P2_SOLVER_PILES_H

#include "solver/groups.h"

/* Flags those of a partition's members, after an interval. */
void p2_note_piles(struct p2_solver *solver, const struct p2_set *set);

#endif
