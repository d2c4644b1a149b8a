/* The timing of a substep, and how forces carry over from one to the next.
 *
 * A single pass that starts from the last forces acts like a spring on whatever it leaves unsolved,
 * and mending errors of position would pump that spring. Letting the forces leak away at twice the
 * rate of mending makes it a damped solid instead, which can only lose energy. */
#ifndef P2_RIG_STEP_CONTEXT_H
#define P2_RIG_STEP_CONTEXT_H

#include "geometry/vec.h"

/* Times are in seconds. */
struct step_context {
    double now;            /* since the slice began */
    double last;           /* the length of the substep before; 0 in the first */
    double dt, inverse_dt; /* of this one; in the closing pass, of the one before */
    double kick;       /* for which forces act: from the middle of the last to the middle of this */
    double recovery;   /* 1/s, the rate at which errors of position are mended */
    double stiffening; /* the square of the factor by which the rate has just risen */
    uint32_t count;    /* of substeps begun */
    bool closing;      /* the pass that brings velocities level with positions */
};

/* 48 a second mends an error within a few frames; a twentieth in a substep is safe from ringing. */
static inline double p2_rig_recovery(double dt)
{
    return p2_min(48, 0.05 / dt);
}

/* The fraction of a force that leaks away in this substep. */
static inline double p2_step_leak(const struct step_context *step_context)
{
    return 2 * step_context->recovery * step_context->dt;
}

/* The time over which an impulse counts as a force. A slice's first kick is only half a substep,
 * but must strike the same balance as the others, or what rests would tremble once a slice. */
static inline double p2_step_period(const struct step_context *step_context)
{
    return p2_max(step_context->dt, step_context->kick);
}

/* The impulse to start from, for each newton that was carried. */
static inline double p2_step_warmth(const struct step_context *step_context)
{
    return step_context->kick - p2_step_leak(step_context) * p2_step_period(step_context);
}

/* Moves a running mean of a force, which remembers about two frames, on by a substep. */
static inline double p2_step_mean(const struct step_context *step_context, double mean,
                                  double force)
{
    return mean + (force - mean) * step_context->recovery * step_context->dt;
}

#endif
