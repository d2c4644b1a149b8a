/* An arc is held as a chain of short chords, which outlines, links and sensors take for it, and as
 * the true curve, which balls and searches meet. The curve is one more piece, after the chords. */
#ifndef P2_WORLD_ARCS_H
#define P2_WORLD_ARCS_H

#include "geometry/arc.h"
#include "world/world.h"

enum { P2_CURVE_PIECE = P2_ARC_CHORDS };

/* Gives the record of an arc its chords, which are stored in `points`. */
void p2_lay_arc(phys2d_body *arc, vec points[P2_ARC_CHORDS + 1]);

/* An outline's arc, once it has turned by a further angle. */
static inline struct p2_arc p2_arc_of(const struct p2_outline *outline, double angle)
{
    struct p2_arc arc = p2_arc_between(outline->arc_radius, outline->arc_from, outline->arc_to);
    arc.start += outline->angle + angle;
    return arc;
}

#endif
