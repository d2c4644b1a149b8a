/* A distance joint between any two points of two bodies. With d = p_a - p_b and n = d / |d|, its
 * one coordinate is
 *
 *     |d| - length,   whose second derivative is n·d'' + (n × d')² / |d|.
 *
 * It is locked in a rigid link. It is free in a spring, and in a slack link, whose max is 0. */
#ifndef P2_ANCHORED_LINK_H
#define P2_ANCHORED_LINK_H

#include "solver/joints/frame.h"

P2_INLINE struct freedom anchored_link_coordinates(uint32_t form, const struct frame *frame,
                                                   struct coordinate *out)
{
    wide distance = wide_length(frame->apart);
    wide_vec direction = {wide_pick(distance > 0, frame->apart.x / distance, wide_of(1)),
                          wide_if(distance > 0, frame->apart.y / distance)};
    wide across = wide_cross(direction, frame->velocity);
    out[0] = linear_coordinate(frame, direction);
    if (!(form & P2_ELASTIC_JOINT))
        out[0].curvature += across * across / wide_max(out[0].value, frame->length / 2);
    out[0].value -= frame->length;
    return (struct freedom){.locked = !(form & (P2_ELASTIC_JOINT | P2_SLACK_JOINT)), .count = 1};
}

#endif
