/* A slider, or prismatic joint. With d = p_a - p_b, an axis u that turns with b, and n across it:
 *
 *     locked   n·d, and θ_a - θ_b
 *     free     u·d
 *
 * Since u turns at ω_b, (u·d)' = u·d' + ω_b n·d and (u·d)'' = u·d'' + 2 ω_b n·d' - ω_b² u·d. */
#ifndef P2_SLIDER_H
#define P2_SLIDER_H

#include "solver/joints/frame.h"

P2_INLINE struct coordinate turning_coordinate(const struct frame *frame, wide_vec direction)
{
    struct coordinate coordinate = linear_coordinate(frame, direction);
    wide spin = frame->axis_spin;
    coordinate.arms[1] += wide_cross(direction, frame->apart);
    coordinate.curvature +=
        spin * (2 * wide_cross(direction, frame->velocity) - spin * coordinate.value);
    return coordinate;
}

P2_INLINE struct freedom slider_coordinates(uint32_t form, const struct frame *frame,
                                            struct coordinate *out)
{
    out[0] = turning_coordinate(frame, wide_perp(frame->axis));
    out[1] = angular_coordinate(frame);
    out[2] = turning_coordinate(frame, frame->axis);
    return (struct freedom){.locked = 2, .count = form & P2_DRIVEN ? 3 : 2};
}

#endif
