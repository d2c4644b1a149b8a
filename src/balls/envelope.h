/* Envelopes: circles that hold a ball for a stretch of its path. Two balls can meet only while
 * their envelopes do, and a ball looks around again whenever it gets a new one. */
#ifndef P2_ENVELOPE_H
#define P2_ENVELOPE_H

#include "balls/flock.h"

/* Room beyond the ball and its path, so that the solver sees what a small change would touch. */
#define P2_ENVELOPE_SKIN 1.04
#define P2_ENVELOPE_SLACK 1.05

/* An envelope's radius starts at no more than this share of a cell, nor this many of its ball's. */
#define P2_FITTING 0.499
#define P2_MOST_SWOLLEN 4.0

/* No envelope covers less of a slice, which bounds how often a fast ball looks around. */
#define P2_SHORTEST_HOP (1.0 / 512)

/* Up to 8% more than a vector's length, and much quicker to find. */
static inline double p2_rough_length(double x, double y)
{
    return p2_max(fabs(x), fabs(y)) + 0.4143 * p2_min(fabs(x), fabs(y));
}

/* How much wider than the ball's skin its envelope is. */
static inline double p2_envelope_swell(struct p2_path path, vec drift, double span)
{
    double bend = (fabs(path.acceleration.x) + fabs(path.acceleration.y)) * span;
    double speed = p2_rough_length(path.velocity.x - drift.x, path.velocity.y - drift.y);
    return (P2_ENVELOPE_SLACK * speed + bend) * span / 2;
}

/* The share of a span that keeps the envelope's radius within a limit. */
static inline double p2_envelope_share(double radius, double swell, double limit)
{
    double room = limit - P2_ENVELOPE_SKIN * radius;
    return swell <= room ? 1 : p2_max(room / swell, P2_SHORTEST_HOP);
}

/* About the middle of the path's next `span` seconds, which start at `time`. */
static inline vec p2_envelope_centre(struct p2_path path, vec drift, double time, double span)
{
    return vec_step(vec_step(path.position, drift, -time), vec_sub(path.velocity, drift), span / 2);
}

static inline struct p2_circle p2_envelope_of(const struct p2_flock *flock,
                                              const struct p2_track *track)
{
    double span = track->until - track->time;
    return (struct p2_circle){p2_envelope_centre(track->path, flock->drift, track->time, span),
                              P2_ENVELOPE_SKIN * track->radius +
                                  p2_envelope_swell(track->path, flock->drift, span)};
}

/* The radius of a first envelope, with as much of the flock's margin as fits the grid. */
static inline double p2_envelope_widened(const struct p2_flock *flock, double radius)
{
    return p2_max(radius, p2_min(radius + flock->margin, P2_FITTING * flock->grid.cell));
}

/* A placement's roam as seen from the world, and from a start that was rounded to floats. */
static inline double p2_roam(const struct p2_flock *flock, vec start, float roam)
{
    return roam + 0x1p-22 * (roam + fabs(start.x) + fabs(start.y)) +
           (fabs(flock->drift.x) + fabs(flock->drift.y)) * flock->slice.span;
}

/* The largest envelope that a ball takes at first: one that fits the grid, if the ball does. */
static inline double p2_envelope_limit(const struct p2_grid *grid, double radius)
{
    double fitting = P2_FITTING * grid->cell;
    return 1.1 * radius <= fitting
               ? p2_min(fitting, p2_max(P2_MOST_SWOLLEN * radius, grid->elbow_room))
               : 2 * radius;
}

#endif
