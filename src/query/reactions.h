/* The forces that fixed balls and outlines bore in the last tick. */
#ifndef P2_REACTIONS_H
#define P2_REACTIONS_H

#include "geometry/vec.h"

#include <phys2d/world.h>

/* `force` is in N, on the fixed body, as a mean over the tick. */
typedef void p2_reaction_visitor(void *context, phys2d_id fixed, vec force);

/* Visits each impact and each lasting contact with a fixed body, those of sleepers too. An impact
 * counts its normal impulse alone, and a contact the load that it bore at the end of the tick. */
void p2_visit_reactions(const phys2d_world *world, p2_reaction_visitor *visit, void *context);

#endif
