/* Arcs of circles: the nearest point, and the time of impact of a point on a parabola. */
#ifndef P2_GEOMETRY_ARC_H
#define P2_GEOMETRY_ARC_H

#include "geometry/time_of_impact.h"

/* About the origin, and anticlockwise. */
struct p2_arc {
    double radius;
    double start, sweep; /* rad; a whole circle sweeps P2_FULL_TURN */
};

/* The point of an arc that is nearest to another point. */
struct p2_arc_point {
    vec radial; /* its direction from the centre */
    bool is_end;
};

/* Equal angles, or those a turn or more apart, give a whole circle. */
struct p2_arc p2_arc_between(double radius, double from, double to);

static inline bool p2_is_whole_circle(struct p2_arc arc)
{
    return arc.sweep == P2_FULL_TURN;
}

struct p2_arc_point p2_arc_nearest(struct p2_arc arc, vec point);

/* The first time in [0, dt] at which a path is within `reach` of an arc that turns at `spin`, and
 * not moving away, or INFINITY. It is never late. It is early only beside the end of an arc that
 * turns very fast. */
double p2_toi_arc(struct p2_path path, struct p2_arc arc, double spin, double reach, double dt);

#endif
