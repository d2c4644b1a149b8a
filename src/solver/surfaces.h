/* Lasting contacts with belts. They are few, so each is adjusted in its lane, outside the kernels.
 */
#ifndef P2_SOLVER_SURFACES_H
#define P2_SOLVER_SURFACES_H

#include "solver/groups.h"

/* Lists a fixed contact with its set, if it needs adjusting. It sets `failed` if out of memory. */
void p2_note_surface(const struct p2_solver *solver, struct p2_set *set,
                     const struct p2_contact *contact, struct p2_hull_batch *batch, size_t lane);

/* Adds each belt's speed to its row of friction, once the round's normals are known. */
void p2_run_belts(const struct p2_solver *solver, const struct p2_set *set, double time);

#endif
