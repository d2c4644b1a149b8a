/* The rows by which an impact is felt through joints at once. */
#ifndef P2_JOINT_ROWS_H
#define P2_JOINT_ROWS_H

#include "impacts/cluster.h"

/* Adds rows for the joints of a member that no earlier member has, until there are `most`. */
void p2_cluster_add_joints(struct p2_cluster *cluster, size_t member, double time, size_t most);

enum p2_joint_rate { P2_TRUE_SPEED, P2_PATH_SPEED, P2_PATH_ACCELERATION };

/* How fast the bodies close on the row of a link or joint. */
double p2_closing_on_joint(const struct p2_cluster *cluster, const struct p2_row *row, double time,
                           enum p2_joint_rate rate);

#endif
