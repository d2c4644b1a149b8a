/* What the solver finds out about each member once in a tick. */
#ifndef P2_PREPARATION_H
#define P2_PREPARATION_H

#include "solver/groups.h"

/* Fills in a partition's members for substeps of h. The bodies must still be on their first paths.
 * It sets `failed` if out of memory. */
void p2_prepare_members(struct p2_solver *solver, struct p2_set *set, double h);

#endif
