/* The spring, motor and limits on the coordinate that a joint leaves free. Each is a term, which is
 * either within its bounds or held at one of them. */
#ifndef P2_DRIVE_H
#define P2_DRIVE_H

#include "solver/groups.h"

/* The speed at which an error is taken back, with `rate` substeps a second. A small one goes within
 * a few substeps, and a large one, as of a body that was moved, slowly enough to throw nothing. */
P2_INLINE double p2_mending(double error, double scale, double rate)
{
    double small = P2_SMALL_JOINT_ERROR * scale;
    if (fabs(error) < P2_JOINT_NOISE * scale)
        return 0;
    return P2_JOINT_MENDING * rate * p2_clamp(error, -small, small) + P2_JOINT_MENDING_RATE * error;
}

/* Sets the terms for a substep. The coordinate must have the weight that would lock it. */
void p2_set_terms(struct p2_solver *solver, const struct p2_edge *edge, double h);

/* Gives the coordinate the offset and weight of all its terms, as they are now bound. */
void p2_sum_terms(const struct p2_solver *solver, struct p2_edge *edge);

/* Given the coordinate's rate after a solve, returns whether any term has reached or left a bound.
 */
bool p2_update_bounds(struct p2_solver *solver, const struct p2_edge *edge, double rate);

#endif
