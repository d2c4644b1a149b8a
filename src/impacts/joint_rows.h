/* The rows by which a blow is felt through joints at once. */
#ifndef P2_JOINT_ROWS_H
#define P2_JOINT_ROWS_H

#include "impacts/cluster.h"

/* Adds rows for the joints of a party that no earlier party has, until there are `most`. */
void p2_cluster_add_joints(struct p2_cluster *cluster, size_t party, double time, size_t most);

#endif
