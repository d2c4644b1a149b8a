#include "world/arcs.h"

void p2_lay_arc(phys2d_body *arc, vec points[P2_ARC_CHORDS + 1])
{
    struct p2_arc curve = p2_arc_between(arc->arc_radius, arc->arc_from, arc->arc_to);
    size_t chords = (size_t)p2_max(ceil(P2_ARC_CHORDS * (curve.sweep / P2_FULL_TURN)), 1);
    for (size_t i = 0; i <= chords; i++) {
        double angle = curve.start + curve.sweep * ((double)i / (double)chords);
        points[i] = vec_mul_add(arc->position, p2_rotation(angle), curve.radius);
    }
    if (p2_is_whole_circle(curve))
        points[chords] = points[0];
    arc->points = points;
    arc->point_count = chords + 1;
}
