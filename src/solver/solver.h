/* The constraint solver: lasting contacts and joints.
 *
 * It works ahead of the event loop, one interval at a time. It takes a group's bodies as they are
 * at the start of an interval, steps them to its end, and gives each a path that leads there. The
 * event loop then follows those paths, and may change them. */
#ifndef P2_SOLVER_H
#define P2_SOLVER_H

#include "solver/groups.h"

/* Finds the islands and lays out their work. The bodies must still be on their first paths. Here
 * and below, false means out of memory. */
bool p2_solver_begin(struct p2_solver *solver, const struct p2_shapes *shapes,
                     struct p2_contacts *contacts);

/* Solves a group's next interval. Its sets then list the risky contacts, and the bodies that have
 * strayed or will expire. */
bool p2_solver_advance(struct p2_solver *solver, struct p2_group *group);

/* Stores in the cache what the next tick starts from, but for the loads. It cannot fail. */
void p2_solver_commit(const struct p2_solver *solver);

void p2_solver_free(struct p2_solver *solver);

#endif
