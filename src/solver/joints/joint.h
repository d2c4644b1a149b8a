/* What a kind of joint is to the solver and to impacts: up to three coordinates, each with its
 * Jacobian. The first few are locked at zero. The next, if any, is free, and bears the joint's
 * limits, motor and spring. */
#ifndef P2_JOINT_H
#define P2_JOINT_H

#include "motion/joints.h"

/* A body at one time. Its turn is from the start of the tick. */
struct p2_joint_end {
    vec position, velocity, rotation;
    double angle, spin;
};

/* The two anchors at one time. A difference is that of a less that of b. */
struct p2_joint_frame {
    vec arms[2];             /* from each body to its anchor */
    vec apart, velocity;     /* differences of the anchors */
    vec centripetal;         /* the difference of their accelerations if nothing acts */
    vec axis;                /* of a slider */
    double angle, axis_spin; /* the joint's angle, and the spin of b */
};

/* Its rate is direction·(v_a - v_b) + arms[0] ω_a + arms[1] ω_b. */
struct p2_coordinate {
    vec direction;
    double arms[2];
    double value;
    double curvature; /* its second derivative in time if the velocities stay as they are */
};

struct p2_coordinates {
    struct p2_coordinate at[3];
    uint32_t locked, count;
};

/* One for each kind of joint, in the file of its name. */
typedef void p2_joint_kind(const struct p2_joint *joint, const struct p2_joint_frame *frame,
                           struct p2_coordinates *out);
p2_joint_kind p2_hinge_coordinates, p2_slider_coordinates, p2_weld_coordinates,
    p2_anchored_link_coordinates;

/* The distance of the anchors along a direction that does not turn. */
P2_INLINE struct p2_coordinate p2_linear_coordinate(const struct p2_joint_frame *frame,
                                                    vec direction)
{
    return (struct p2_coordinate){
        direction,
        {vec_cross(frame->arms[0], direction), -vec_cross(frame->arms[1], direction)},
        vec_dot(frame->apart, direction),
        vec_dot(frame->centripetal, direction)};
}

P2_INLINE struct p2_coordinate p2_angular_coordinate(const struct p2_joint_frame *frame)
{
    return (struct p2_coordinate){.arms = {1, -1}, .value = frame->angle};
}

P2_INLINE bool p2_has_drive(const struct p2_joint_drive *drive)
{
    return drive->min > -INFINITY || drive->max < INFINITY ||
           drive->effort + drive->stiffness + drive->damping > 0;
}

/* A body as it truly moves at a time. */
struct p2_joint_end p2_joint_end_at(const struct p2_bodies *bodies, uint32_t body, double time);

void p2_joint_coordinates(const struct p2_bodies *bodies, uint32_t joint,
                          const struct p2_joint_end *a, const struct p2_joint_end *b,
                          struct p2_coordinates *out);

/* m: the greatest size or arm of those of its bodies that can move. */
double p2_joint_size(const struct p2_bodies *bodies, uint32_t joint);

/* 1/s²: the square of the rate of substeps that a joint asks for. */
double p2_joint_rate_squared(const struct p2_bodies *bodies, uint32_t joint);

#endif
