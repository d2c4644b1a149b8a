/* Swept bounds: circles that hold a ball for a stretch of its path, in the role of Box2D's fat
 * AABBs. Two balls can meet only while their bounds overlap. A ball whose bound expires gets a new
 * one, and queries the broad phase again. */
#ifndef P2_SWEPT_BOUND_H
#define P2_SWEPT_BOUND_H

#include "solver/context.h"

/* Room beyond the ball and its path, so that the solver sees what a small change would touch. */
#define P2_BOUND_SKIN 1.04
#define P2_BOUND_SLACK 1.05

/* A swept bound's radius starts at no more than this fraction of a cell, nor this many of its
 * ball's.
 */
#define P2_FITTING 0.499
#define P2_MAX_SWOLLEN 4.0

/* No swept bound covers less of a slice, which bounds how often a fast ball looks around. */
#define P2_SHORTEST_HOP (1.0 / 512)

/* Up to 8% more than a vector's length, and much quicker to find. */
static inline double p2_rough_length(double x, double y)
{
    return p2_max(fabs(x), fabs(y)) + 0.4143 * p2_min(fabs(x), fabs(y));
}

/* How much wider than the ball's skin its swept bound is. */
static inline double p2_bound_swell(struct p2_path path, vec drift, double dt)
{
    double bend = (fabs(path.acceleration.x) + fabs(path.acceleration.y)) * dt;
    double speed = p2_rough_length(path.velocity.x - drift.x, path.velocity.y - drift.y);
    return (P2_BOUND_SLACK * speed + bend) * dt / 2;
}

/* The fraction of a span that keeps the swept bound's radius within a limit. */
static inline double p2_bound_fraction(double radius, double swell, double limit)
{
    double room = limit - P2_BOUND_SKIN * radius;
    return swell <= room ? 1 : p2_max(room / swell, P2_SHORTEST_HOP);
}

/* About the middle of the path's next `dt` seconds, which start at `time`. */
static inline vec p2_bound_centre(struct p2_path path, vec drift, double time, double dt)
{
    return vec_mul_add(vec_mul_add(path.position, drift, -time), vec_sub(path.velocity, drift),
                       dt / 2);
}

static inline struct p2_circle p2_bound_of(const struct p2_context *ctx,
                                           const struct p2_body_state *body_state)
{
    double dt = body_state->until - body_state->time;
    return (struct p2_circle){p2_bound_centre(body_state->path, ctx->drift, body_state->time, dt),
                              P2_BOUND_SKIN * body_state->radius +
                                  p2_bound_swell(body_state->path, ctx->drift, dt)};
}

/* The radius of a first swept bound, with as much of the context's margin as fits the grid. */
static inline double p2_bound_widened(const struct p2_context *ctx, double radius)
{
    return p2_max(radius, p2_min(radius + ctx->margin, P2_FITTING * ctx->grid.cell));
}

/* A proxy's max_travel as seen from the world, and from a start that was rounded to floats. */
static inline double p2_max_travel(const struct p2_context *ctx, vec start, float max_travel)
{
    return max_travel + 0x1p-22 * (max_travel + fabs(start.x) + fabs(start.y)) +
           (fabs(ctx->drift.x) + fabs(ctx->drift.y)) * ctx->slice.dt;
}

/* The largest swept bound that a ball takes at first: one that fits the grid, if the ball does. */
static inline double p2_bound_limit(const struct p2_grid *grid, double radius)
{
    double fitting = P2_FITTING * grid->cell;
    return 1.1 * radius <= fitting
               ? p2_min(fitting, p2_max(P2_MAX_SWOLLEN * radius, grid->elbow_room))
               : 2 * radius;
}

#endif
