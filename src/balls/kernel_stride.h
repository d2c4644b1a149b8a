/* From one substep to the next:  offset += h change,  change += change - earlier change.
 * The second repeats the last substep's forces and impulses all at once, which spares a pass over
 * the contacts to warm them. */
#ifndef P2_KERNEL_STRIDE_H
#define P2_KERNEL_STRIDE_H

#include "balls/lanes.h"

KERNEL void stride_lanes(float *change, float *earlier, float *offset, lanes span)
{
    lanes now = lanes_load(change);
    lanes_store(offset, lanes_load(offset) + now * span);
    lanes_store(change, now + (now - lanes_load(earlier)));
    lanes_store(earlier, now);
}

/* Ranges begin and end at even bodies. Of each body's four floats only two are a place. */
static void stride(struct p2_bodies bodies, size_t from, size_t to, float span)
{
    const float pattern[] = {span, span, 0, 0, span, span, 0, 0};
    const lanes spans = lanes_load(pattern);
    for (size_t i = from; i < to; i += LANES / 4)
        stride_lanes(&bodies.changes[i].x, &bodies.earlier[i].x, &bodies.offsets[i].x, spans);
}

#endif
