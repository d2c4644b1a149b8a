/* Lasting contacts with belts and arcs. They are few, so each is adjusted in its lane, outside the
 * kernels.
 */
#ifndef P2_SOLVER_SURFACES_H
#define P2_SOLVER_SURFACES_H

#include "solver/groups.h"

/* Lists a fixed contact with its set, if it needs adjusting. It sets `failed` if out of memory. */
void p2_note_surface(struct p2_solver *solver, struct p2_set *set, const struct p2_contact *contact,
                     struct p2_hull_batch *batch, size_t lane);

/* Makes each arc's stand-in a plane, for the round that begins with this substep. */
void p2_place_curves(struct p2_solver *solver, const struct p2_set *set, struct p2_substep substep,
                     double round_length);

/* Adds each belt's speed to its row of friction, once the round's normals are known. */
void p2_run_belts(const struct p2_solver *solver, const struct p2_set *set, double time);

#endif
