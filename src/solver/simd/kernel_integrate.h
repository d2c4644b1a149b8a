/* From one substep to the next:  offset += h change,  change += change - earlier change.
 * The second repeats the last substep's forces and impulses all at once, which spares a pass over
 * the contacts to warm them. */
#ifndef P2_KERNEL_INTEGRATE_H
#define P2_KERNEL_INTEGRATE_H

#include "solver/simd/lanes.h"

static void integrate(const struct p2_records *records, size_t from, size_t to, float dt)
{
    struct p2_change *changes = records->changes, *earlier = records->earlier;
    struct p2_change *offsets = records->offsets;
    for (size_t i = from; i < to; i += LANES / 4) {
        lanes now = lanes_load(&changes[i]);
        lanes_store(&offsets[i], lanes_load(&offsets[i]) + now * dt);
        lanes_store(&changes[i], now + (now - lanes_load(&earlier[i])));
        lanes_store(&earlier[i], now);
    }
}

#endif
