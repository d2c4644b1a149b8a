/* The spring, motor and limits on the coordinate that a joint leaves free. Each is a term, which is
 * either within its bounds or held at one of them. */
#ifndef P2_DRIVE_H
#define P2_DRIVE_H

#include "solver/joints/frame.h"

/* An impulse along a coordinate: offset - weight × the rate after it, kept within its bounds. */
struct term {
    wide offset, weight, least, most;
};

/* As p2_joint_drive, with the bounds of p2_joint_load. */
struct drive {
    wide min, max, speed, effort, stiffness, damping;
    wide bounds[P2_JOINT_TERMS];
    struct term terms[P2_JOINT_TERMS]; /* of this substep */
};

/* Declares `i`, for each term that the form has. */
#define EACH_TERM(form)                                                                            \
    for (uint32_t left = (form)&P2_DRIVEN, i; left && (i = (uint32_t)__builtin_ctz(left), true);   \
         left &= left - 1)

P2_INLINE void set_drive(struct drive *drive, size_t lane, const struct p2_joint *joint)
{
    drive->speed[lane] = (real)joint->drive.speed;
    drive->effort[lane] = (real)joint->drive.effort;
    drive->stiffness[lane] = (real)joint->drive.stiffness;
    drive->damping[lane] = (real)joint->drive.damping;
    for (size_t i = 0; i < P2_JOINT_TERMS; i++)
        drive->bounds[i][lane] = joint->load.bounds[i];
}

/* A weight is finite, so a coordinate under load creeps at its impulse over that weight. It keeps
 * the next substep from doing so, as in an augmented Lagrangian, once it has an error to show for
 * it. Returns the rate that is taken off. That never pulls harder than the load has. */
P2_INLINE wide held_back(wide creep, wide error, real rate)
{
    const wide closing = error * rate;
    return wide_min(wide_max(creep, wide_min(closing, wide_of(0))), wide_max(closing, wide_of(0)));
}

/* By how much a coordinate is over its max, or less than 0 if it is under its min. */
P2_INLINE wide past_limits(const struct drive *drive, wide value)
{
    return value - wide_min(wide_max(value, drive->min), drive->max);
}

/* The stiffness is explicit, so a free oscillation keeps its energy, unless it is too fast for the
 * substeps. No spring is stiffer than a locked coordinate, whose weight is `locking`. */
P2_INLINE void set_spring(struct drive *drive, uint32_t form, wide value, wide mobility,
                          wide locking, real h)
{
    wide stiffness = h * h * drive->stiffness;
    wide weight = h * drive->damping + wide_if(stiffness * mobility > 1, stiffness);
    wide scale = wide_pick(weight > locking, locking / weight, wide_of(1));
    wide least = wide_of(-INFINITY), most = wide_of(INFINITY);
    if (form & P2_SLACK_JOINT) {
        wide_mask taut = (drive->stiffness > 0) & (value >= 0);
        scale = wide_if(taut, scale);
        least = wide_if(taut, least);
        most = wide_of(0);
    }
    drive->terms[P2_SPRING_TERM] =
        (struct term){-h * drive->stiffness * value * scale, weight * scale, least, most};
}

/* `swing` is what the coordinate's curvature adds to its mean rate over the substep, and `held` is
 * from held_back. */
P2_INLINE void set_motor_and_limits(struct drive *drive, uint32_t form, wide value, wide swing,
                                    wide held, wide locking, real h)
{
    struct term *terms = drive->terms;
    if (form & 1 << P2_MOTOR_TERM)
        terms[P2_MOTOR_TERM] = (struct term){locking * (drive->speed - swing), locking,
                                             -h * drive->effort, h * drive->effort};
    if (form & 1 << P2_MIN_TERM)
        terms[P2_MIN_TERM] =
            (struct term){-locking * (swing + held + wide_max(value - drive->min, wide_of(0)) / h),
                          locking, wide_of(0), wide_of(INFINITY)};
    if (form & 1 << P2_MAX_TERM)
        terms[P2_MAX_TERM] =
            (struct term){-locking * (swing + held - wide_max(drive->max - value, wide_of(0)) / h),
                          locking, wide_of(-INFINITY), wide_of(0)};
}

/* The offset and weight of all the terms, as they are now bound. */
P2_INLINE struct term sum_terms(const struct drive *drive, uint32_t form)
{
    struct term sum = {0};
    EACH_TERM (form) {
        const struct term *term = &drive->terms[i];
        wide bound = drive->bounds[i];
        sum.offset +=
            wide_pick(bound == 0, term->offset, wide_pick(bound < 0, term->least, term->most));
        sum.weight += wide_if(bound == 0, term->weight);
    }
    return sum;
}

/* How fast the limits creep at that rate of the coordinate. */
P2_INLINE wide creep_of_limits(const struct drive *drive, uint32_t form, wide rate)
{
    wide creep = {0};
    EACH_TERM (form &(1 << P2_MIN_TERM | 1 << P2_MAX_TERM))
        creep +=
            wide_if(drive->bounds[i] == 0, rate - drive->terms[i].offset / drive->terms[i].weight);
    return creep;
}

/* Given the coordinate's rate after a solve, returns which of the lanes that hold have a term that
 * has reached or left a bound. None goes from one bound to the other at once, which could go on for
 * ever. */
P2_INLINE wide_mask update_bounds(struct drive *drive, uint32_t form, wide rate, wide_mask holds)
{
    wide_mask any = {0};
    EACH_TERM (form) {
        const struct term *term = &drive->terms[i];
        wide impulse = term->offset - term->weight * rate, bound = drive->bounds[i];
        wide side =
            wide_if(impulse > term->most, wide_of(1)) - wide_if(impulse < term->least, wide_of(1));
        wide_mask changes = holds & (term->least != term->most) & (side != bound);
        drive->bounds[i] = wide_pick(changes, wide_if(bound == 0, side), bound);
        any |= changes;
    }
    return any;
}

#endif
