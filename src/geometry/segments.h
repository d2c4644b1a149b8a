/* The exact orientation predicate, on which phys2d_segments_meet is built. As in Shewchuk's
 * predicates, a floating-point filter settles most cases. The rest go to an exact sum, where he
 * uses expansions, so overflow and underflow do no harm either. */
#ifndef P2_SEGMENTS_H
#define P2_SEGMENTS_H

#include "geometry/vec.h"

#include <phys2d/query.h>

/* 1 if the point lies left of the line from a to b, -1 if right, and 0 if on it or if a is b.
 * Exact for any finite doubles. */
int p2_orientation(vec a, vec b, vec point);

#endif
