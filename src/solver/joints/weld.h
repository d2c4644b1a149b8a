/* A weld. With p the anchors and θ the angles:
 *
 *     locked   p_a - p_b, along x and y, and θ_a - θ_b */
#ifndef P2_WELD_H
#define P2_WELD_H

#include "solver/joints/frame.h"

P2_INLINE struct freedom weld_coordinates(const struct frame *frame, struct coordinate *out)
{
    out[0] = angular_coordinate(frame);
    return (struct freedom){.pinned = true, .locked = 1, .count = 1};
}

#endif
