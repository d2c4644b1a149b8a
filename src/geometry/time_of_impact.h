/* Time of impact (TOI) of a point that moves on a parabola, against a circle, a capsule or a plane.
 *
 * Box2D searches for a TOI by advancing conservatively. Here the squared distance is a polynomial
 * of degree 2 or 4, and its first root is found directly: in closed form, or by Newton's method
 * between the roots of its derivative. */
#ifndef P2_GEOMETRY_TIME_OF_IMPACT_H
#define P2_GEOMETRY_TIME_OF_IMPACT_H

#include "geometry/vec.h"

/* A parabola: position + velocity t + acceleration t²/2. */
struct p2_path {
    vec position, velocity, acceleration;
};

static inline vec p2_path_point(struct p2_path path, double t)
{
    return vec_mul_add(path.position, vec_mul_add(path.velocity, path.acceleration, t / 2), t);
}

static inline struct p2_path p2_path_later(struct p2_path path, double t)
{
    return (struct p2_path){p2_path_point(path, t),
                            vec_mul_add(path.velocity, path.acceleration, t), path.acceleration};
}

/* One path as seen from another. */
static inline struct p2_path p2_relative_path(struct p2_path from, struct p2_path to)
{
    return (struct p2_path){vec_sub(to.position, from.position),
                            vec_sub(to.velocity, from.velocity),
                            vec_sub(to.acceleration, from.acceleration)};
}

/* The swept AABB of a path's first `dt` seconds, widened by a margin. */
static inline struct p2_aabb p2_path_aabb(struct p2_path path, double dt, double margin)
{
    double bulge = (fabs(path.acceleration.x) + fabs(path.acceleration.y)) * dt * dt / 8;
    return p2_segment_aabb(path.position, p2_path_point(path, dt), margin + bulge);
}

/* A cheap lower bound on |p + v t|² for t in [0, dt], from |p + v t|² >= p² + 2 p.v t. */
static inline double p2_min_distance_squared(vec position, vec velocity, double dt)
{
    double opening = vec_dot(position, velocity);
    return vec_length_squared(position) + (opening - fabs(opening)) * dt;
}

/* The first time in [0, dt] at which the path is within `reach` of the origin and not moving
 * away, or INFINITY. */
double p2_toi_point(struct p2_path path, double reach, double dt);

/* The same for the segment from a to b. */
double p2_toi_segment(struct p2_path path, vec a, vec b, double reach, double dt);

/* The same, with no limit in time, for height + rate t + acceleration t²/2 to come down to 0. */
double p2_toi_plane(double height, double rate, double acceleration);

enum { P2_MAX_DESCENTS = 4 };

/* Stores, in order, each time in [0, dt] at which a path comes to a circle about the origin, from
 * outside if `side` is 1 and from inside if it is -1, or is past it and turns to go further.
 * Returns how many there are. */
size_t p2_circle_descents(struct p2_path path, double radius, double side, double dt,
                          double times[P2_MAX_DESCENTS]);

#endif
