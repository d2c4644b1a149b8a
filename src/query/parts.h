/* A body as searches see it, in parts that each have a leaf of the broad phase. A part is one of
 * its pieces, by the number of the edge, or one of two more. */
#ifndef P2_PARTS_H
#define P2_PARTS_H

#include "query/piece.h"

/* An arc is one part, the true curve, in place of its chords. The inside of a filled polygon is a
 * part that follows its edges. */
enum { P2_CURVE = PHYS2D_MAX_POINTS, P2_INSIDE };

/* Returns true to go on. */
typedef bool p2_part_visitor(void *context, uint32_t slot, uint32_t part, struct p2_aabb box);

/* Returns whether it went to the end. */
bool p2_visit_parts(const phys2d_world *world, uint32_t slot, p2_part_visitor *visit,
                    void *context);

#endif
