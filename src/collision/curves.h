/* A ball against the true curve of an arc: the narrow phase, and the time of impact. */
#ifndef P2_CURVES_H
#define P2_CURVES_H

#include "collision/contacts.h"
#include "collision/narrow_phase.h"

/* How a ball stands to an arc at one time. */
struct p2_curve_touch {
    vec normal;         /* from the ball to the arc */
    vec point;          /* the nearest of the arc's centre line */
    double distance;    /* from the ball's centre to that */
    double curvature;   /* 1/m, of the path of a ball that keeps this distance; negative inside */
    vec pivot_velocity; /* of the point that such a path turns about */
    vec velocity;       /* of the arc at `point` */
    double belt;        /* m/s, along the tangent */
    bool is_end;
};

bool p2_shape_is_curve(const struct p2_shapes *shapes, uint32_t shape);

/* A ball, and how long it will go straight for. */
struct p2_glide {
    vec position, velocity;
    double dt; /* s */
};

/* A ball that slides onto or off an arc lengthwise meets the tangent
 * at the end, and not the end itself, so that a seam is smooth and a ramp throws along that
 * tangent. */
struct p2_curve_touch p2_follow_curve(const struct p2_shapes *shapes, const struct p2_pair *pair,
                                      double time, struct p2_glide ball);

/* Fills in a manifold's one point, all but its weights and arms. */
void p2_collide_curve(const struct p2_shapes *shapes, const struct p2_pair *pair, double time,
                      struct p2_manifold *manifold);

/* Fills in how a pair stands at the start of the tick. */
void p2_measure_curve(const struct p2_shapes *shapes, struct p2_proximity *proximity);

/* 1/s: the substeps that a ball which follows the curve asks for. */
double p2_curve_rate(const struct p2_shapes *shapes, const struct p2_pair *pair);

/* As p2_begin_advancement and p2_advance_until. */
double p2_curve_distance(const struct p2_shapes *shapes, const struct p2_pair *pair, double time);
double p2_curve_time(const struct p2_shapes *shapes, const struct p2_pair *pair, double distance,
                     double from, double to);

/* m/s²: how hard following a curve presses a ball on it, for the restitution threshold. It is held
 * to what one slice can follow, so that a fast ball that meets a tight curve squarely still
 * bounces. */
static inline double p2_curve_pressure(const struct p2_bodies *bodies, double sliding,
                                       double curvature)
{
    return p2_min(-sliding * sliding * curvature,
                  fabs(sliding) * (P2_SUBSTEP_TURN * P2_SLICE) / bodies->dt);
}

#endif
