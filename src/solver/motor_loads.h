/* A motor never gives way, so the load on a body that it jams would rise without end. The contacts
 * would store that work as springs do, and shoot the body out at a hundred times the motor's speed.
 * So a motor's contacts yield, far above any load that loose bodies can need. */
#ifndef P2_MOTOR_LOADS_H
#define P2_MOTOR_LOADS_H

#include "solver/groups.h"

/* N s: the most that a body can get in a substep of h seconds, at a point of one that cannot move.
 * It is infinite unless that one is a motor. */
double p2_yield_impulse(const struct p2_solver *solver, uint32_t body, uint32_t other, double h);

/* Counts it as a substep limit if a contact of the group ends an interval at that impulse. */
void p2_count_yielding(const struct p2_solver *solver, const struct p2_group *group);

#endif
