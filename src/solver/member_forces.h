/* Forces on a single member that change within a round: the floor's friction, rolling resistance,
 * and the swing about a pivot. Like contacts, each applies only the change from the last substep.
 */
#ifndef P2_MEMBER_FORCES_H
#define P2_MEMBER_FORCES_H

#include "solver/groups.h"

/* Lists a member in its set if it feels any of these. It sets `failed` if out of memory. */
void p2_add_member_forces(const struct p2_solver *solver, struct p2_set *set, uint32_t member,
                          double h);

/* Applies what each had in the last substep, at the start of a round. */
void p2_warm_member_forces(const struct p2_solver *solver, struct p2_set *set);

void p2_solve_member_forces(const struct p2_solver *solver, struct p2_set *set,
                            struct p2_substep substep);

/* Turns each ball that drives itself, about the fixed contact that bears it most. */
void p2_apply_traction(const struct p2_solver *solver, const struct p2_set *set, double h);

void p2_remember_member_forces(const struct p2_solver *solver, const struct p2_set *set, double h);

#endif
