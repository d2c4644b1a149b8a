/* Solving a cluster that has joints, whatever the masses that they hold. */
#ifndef P2_ELIMINATION_H
#define P2_ELIMINATION_H

#include "impacts/cluster.h"

/* As p2_cluster_solve. The kinds must include the links' rows. */
void p2_cluster_solve_jointed(struct p2_cluster *cluster, unsigned kinds);

#endif
