/* A weld. With p the anchors and θ the angles:
 *
 *     locked   p_a - p_b, along x and y, and θ_a - θ_b */
#include "solver/joints/joint.h"

void p2_weld_coordinates(const struct p2_joint *joint, const struct p2_joint_frame *frame,
                         struct p2_coordinates *out)
{
    (void)joint;
    out->at[0] = p2_linear_coordinate(frame, (vec){1, 0});
    out->at[1] = p2_linear_coordinate(frame, (vec){0, 1});
    out->at[2] = p2_angular_coordinate(frame);
    out->locked = out->count = 3;
}
