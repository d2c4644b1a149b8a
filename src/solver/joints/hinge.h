/* A hinge, or revolute joint. With p the anchors and θ the angles:
 *
 *     locked   p_a - p_b, along x and y
 *     free     θ_a - θ_b */
#ifndef P2_HINGE_H
#define P2_HINGE_H

#include "solver/joints/frame.h"

P2_INLINE struct freedom hinge_coordinates(uint32_t form, const struct frame *frame,
                                           struct coordinate *out)
{
    bool driven = form & P2_DRIVEN;
    if (driven)
        out[0] = angular_coordinate(frame);
    return (struct freedom){.pinned = true, .count = driven};
}

#endif
