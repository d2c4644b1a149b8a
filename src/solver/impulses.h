/* The solver's part of the sums of world/impulses.h. */
#ifndef P2_SOLVER_IMPULSES_H
#define P2_SOLVER_IMPULSES_H

#include "solver/groups.h"

/* Adds the impulses of a group's contacts in the substep that has just been solved. */
void p2_sum_contact_impulses(const struct p2_solver *solver, const struct p2_group *group);

#endif
