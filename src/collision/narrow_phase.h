/* The narrow phase in doubles: where and how a pair touches at one time. */
#ifndef P2_NARROW_PHASE_H
#define P2_NARROW_PHASE_H

#include "collision/pair_filter.h"

/* The velocity of b's surface past a's is the sum, over the pair's bodies, of
 * weight (velocity + spin × arm). */
struct p2_point {
    vec normal;       /* from a to b */
    vec position;     /* on a's surface */
    double gap;       /* between the surfaces; negative if they overlap */
    double belt;      /* m/s that b's surface adds to the slip */
    double curvature; /* 1/m, of the path along the face of an arc; negative inside it */
    double weights[3];
    vec arms[3];
};

/* The deeper point is first. */
struct p2_manifold {
    struct p2_point points[2];
    size_t count;
    bool round; /* corner meets corner, so the normal turns as they slide */
};

/* How a point of a pair moves. All of it is positive towards a collision. */
struct p2_approach {
    double closing;      /* m/s along the normal, by the true velocities */
    double path_closing; /* the same by the paths */
    double pressing;     /* m/s², by the paths' accelerations and the true velocities */
    double noise;        /* m/s: a closing speed that may be only rounding */
    double sliding;      /* m/s of b's core past a's along the tangent, by the true velocities */
    double slip;         /* the same of their surfaces */
};

void p2_collide(const struct p2_shapes *shapes, const struct p2_pair *pair, double time,
                struct p2_manifold *manifold);

struct p2_approach p2_approach_of(const struct p2_bodies *bodies, const struct p2_pair *pair,
                                  const struct p2_point *point, double time);

static inline double p2_speed_noise(vec velocity)
{
    return P2_NOISE * (fabs(velocity.x) + fabs(velocity.y));
}

/* Stores the part of a pair's fixed edge that its other shape may reach in this tick, as seen from
 * the nearest point of the edge, which it returns. Floats could not hold a long edge whole. */
vec p2_static_hull(const struct p2_shapes *shapes, const struct p2_pair *pair,
                   struct p2_hull *hull);

#endif
