/* A slider, or prismatic joint. With d = p_a - p_b, an axis u that turns with b, and n across it:
 *
 *     locked   n·d, and θ_a - θ_b
 *     free     u·d
 *
 * Since u turns at ω_b, (u·d)' = u·d' + ω_b n·d and (u·d)'' = u·d'' + 2 ω_b n·d' - ω_b² u·d. */
#include "solver/joints/joint.h"

static struct p2_coordinate along(const struct p2_joint_frame *frame, vec direction)
{
    struct p2_coordinate coordinate = p2_linear_coordinate(frame, direction);
    double spin = frame->axis_spin;
    coordinate.arms[1] += vec_cross(direction, frame->apart);
    coordinate.curvature +=
        spin * (2 * vec_cross(direction, frame->velocity) - spin * coordinate.value);
    return coordinate;
}

void p2_slider_coordinates(const struct p2_joint *joint, const struct p2_joint_frame *frame,
                           struct p2_coordinates *out)
{
    out->at[0] = along(frame, vec_perp(frame->axis));
    out->at[1] = p2_angular_coordinate(frame);
    out->at[2] = along(frame, frame->axis);
    out->locked = 2;
    out->count = 2 + p2_has_drive(&joint->drive);
}
