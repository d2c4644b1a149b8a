/* When a moving point first comes within a distance of a point or of a segment. */
#ifndef P2_APPROACH_H
#define P2_APPROACH_H

#include "geometry/vec.h"

/* A parabola: position + velocity t + acceleration t²/2. */
struct p2_path {
    vec position, velocity, acceleration;
};

static inline vec p2_path_point(struct p2_path path, double t)
{
    return vec_step(path.position, vec_step(path.velocity, path.acceleration, t / 2), t);
}

static inline struct p2_path p2_path_later(struct p2_path path, double t)
{
    return (struct p2_path){p2_path_point(path, t), vec_step(path.velocity, path.acceleration, t),
                            path.acceleration};
}

/* The box about a path's first `span` seconds, widened by a margin. */
static inline struct p2_box p2_path_box(struct p2_path path, double span, double margin)
{
    double bulge = (fabs(path.acceleration.x) + fabs(path.acceleration.y)) * span * span / 8;
    return p2_box_about(path.position, p2_path_point(path, span), margin + bulge);
}

/* For `span` seconds, |p + v t|² is at least p² + 2 p.v t, and so at least this. */
static inline double p2_least_square(vec position, vec velocity, double span)
{
    double opening = vec_dot(position, velocity);
    return vec_square(position) + (opening - fabs(opening)) * span;
}

/* The first time in [0, span] at which the path is within `reach` of the origin and not moving
 * away, or INFINITY. */
double p2_approach_point(struct p2_path path, double reach, double span);

/* The same for the segment from a to b. */
double p2_approach_segment(struct p2_path path, vec a, vec b, double reach, double span);

/* The same, with no limit in time, for height + rate t + acceleration t²/2 to come down to 0. */
double p2_approach_level(double height, double rate, double acceleration);

#endif
