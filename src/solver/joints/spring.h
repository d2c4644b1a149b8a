/* What a link that has a stiffness does differently. */
#ifndef P2_SPRING_H
#define P2_SPRING_H

#include "solver/groups.h"

/* 1/s²: about the square of the fastest that a spring's balls can oscillate. */
double p2_spring_frequency_squared(const struct p2_bodies *bodies, uint32_t link);

/* Leaves in a row's `value` the change of impulse that it calls for, given its excess length. */
void p2_weigh_spring(struct p2_solver *solver, const struct p2_link_lane *at, double excess,
                     double h);

/* Takes back the energy that a group's springs have made, at the start of an interval. */
void p2_balance_springs(struct p2_solver *solver, const struct p2_group *group, double time);

#endif
