/* A distance joint between any two points of two bodies. With d = p_a - p_b and n = d / |d|, its
 * one coordinate is
 *
 *     |d| - length,   whose second derivative is n·d'' + (n × d')² / |d|.
 *
 * It is locked in a rigid link. It is free in a spring, and in a slack link, whose max is 0. */
#include "solver/joints/joint.h"

void p2_anchored_link_coordinates(const struct p2_joint *joint, const struct p2_joint_frame *frame,
                                  struct p2_coordinates *out)
{
    vec direction = vec_unit(frame->apart, (vec){1, 0});
    double across = vec_cross(direction, frame->velocity);
    out->at[0] = p2_linear_coordinate(frame, direction);
    if (joint->drive.stiffness == 0)
        out->at[0].curvature += across * across / p2_max(out->at[0].value, joint->length / 2);
    out->at[0].value -= joint->length;
    out->locked = joint->drive.stiffness == 0 && !joint->slack;
    out->count = 1;
}
