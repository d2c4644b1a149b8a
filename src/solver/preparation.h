/* What the solver finds out about each member once in a tick. */
#ifndef P2_PREPARATION_H
#define P2_PREPARATION_H

#include "solver/groups.h"

/* Whether a body counts as in a large pile that it is near. A joint or link may swing a body clear,
 * where it must bounce if it can. */
P2_INLINE bool p2_joins_pile(const struct p2_bodies *bodies, uint32_t body, double bounce)
{
    if (p2_flags_of(bodies, body) & P2_LINKED)
        return bounce == 0 && !p2_is_ball(bodies, body);
    return bounce < 1;
}

/* Fills in a partition's members for substeps of h. The bodies must still be on their first paths.
 * It sets `failed` if out of memory. */
void p2_prepare_members(struct p2_solver *solver, struct p2_set *set, double h);

#endif
