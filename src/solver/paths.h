/* The end of an interval: from the solver's members back to the bodies' paths. */
#ifndef P2_PATHS_H
#define P2_PATHS_H

#include "solver/groups.h"

/* Takes from each island that nothing holds the momentum that rounding gave it. */
void p2_restore_momentum(struct p2_solver *solver, const struct p2_group *group);

/* Gives each member of a partition its path through the interval, and its sweep. */
void p2_publish_paths(const struct p2_solver *solver, struct p2_set *set,
                      const struct p2_partition *shared);

/* Stores a set's loads, lists its risky contacts and marks the members that are in a pile. */
void p2_report_contacts(struct p2_solver *solver, struct p2_set *set, const struct p2_round *round,
                        double from, double dt);

#endif
