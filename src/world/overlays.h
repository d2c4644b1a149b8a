/* Fixed edges may lie on each other, as a belt or a patch of ice does on the floor. A body would
 * then meet whichever the solver took first. So only one is kept along each stretch: a belt or
 * bumper, else an open outline, else a polygon, else a wall; and of two alike, the shorter. Edges
 * of unlike radii or layers are left alone. */
#ifndef P2_OVERLAYS_H
#define P2_OVERLAYS_H

#include "world/world.h"

/* Cuts the covered stretches out of the world's obstacles. An edge's first piece keeps its place,
 * and the others go to the end. One that has no piece gets P2_NONE for its body. False if out of
 * memory.
 */
bool p2_cut_covered_edges(phys2d_world *world);

#endif
