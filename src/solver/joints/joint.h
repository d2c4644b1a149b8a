/* One joint at a time, as impacts and islands see it. Its equations are those of kinds.h. */
#ifndef P2_JOINT_H
#define P2_JOINT_H

#include "motion/joints.h"

/* A body at one time. Its turn is from the start of the tick. */
struct p2_joint_end {
    vec position, velocity, rotation;
    double angle, spin;
};

/* Its rate is direction·(v_a - v_b) + arms[0] ω_a + arms[1] ω_b. */
struct p2_coordinate {
    vec direction;
    double arms[2];
    double value;
};

/* The first few are locked at zero. The next, if any, is free. */
struct p2_coordinates {
    struct p2_coordinate at[3];
    uint32_t locked, count;
    struct p2_joint_end ends[2];
};

static inline double p2_rate_of(const struct p2_coordinate *coordinate,
                                const struct p2_joint_end ends[2])
{
    return vec_dot(coordinate->direction, vec_sub(ends[0].velocity, ends[1].velocity)) +
           coordinate->arms[0] * ends[0].spin + coordinate->arms[1] * ends[1].spin;
}

/* A body as it truly moves at a time. */
struct p2_joint_end p2_joint_end_at(const struct p2_bodies *bodies, uint32_t body, double time);

/* With its bodies where they truly are at a time. */
struct p2_coordinates p2_coordinates_at(const struct p2_bodies *bodies, uint32_t joint,
                                        double time);

/* 1/s²: the square of the rate of substeps that a joint asks for. */
double p2_joint_rate_squared(const struct p2_bodies *bodies, uint32_t joint);

#endif
