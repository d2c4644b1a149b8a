/* Motors, and links and joints with a strength, in an impact. Each is first taken to be rigid. If
 * its impulse, spread over P2_SNAP_TIME, is more than it can bear, the impact is solved again
 * without it, and the solver finds what it does. */
#ifndef P2_YIELDING_H
#define P2_YIELDING_H

#include "impacts/cluster.h"

/* Whether a part that bears at most that force or torque still counts as rigid. */
bool p2_cluster_trusts(const struct p2_cluster *cluster, struct p2_yielding part, double most);

/* If the impulses are too much for any such part, this stops trusting them, takes back the impulses
 * and all that p2_cluster_add_links added, and returns true. */
bool p2_cluster_retract(struct p2_cluster *cluster);

/* Counts the impulses of the motors that were rigid against what they can take next. */
void p2_charge_motors(const struct p2_cluster *cluster, double time);

/* N s: the sum of the normal impulses of the meetings. */
double p2_contact_impulse(const struct p2_cluster *cluster);

#endif
