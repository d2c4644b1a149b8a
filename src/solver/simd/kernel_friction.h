/* The floor and rolling resistance, which stop a ball if a limited impulse will do it:
 *
 *     P = cap(P - v, floor)        Q = clamp(Q - rim, ±(floor on the rim + rolling × squeeze))
 */
#ifndef P2_KERNEL_FRICTION_H
#define P2_KERNEL_FRICTION_H

#include "solver/simd/kernel_solve.h"

KERNEL void brake_lanes(struct p2_friction_constraint *batch, size_t lane,
                        const struct p2_records *records)
{
    const lanes zero = {0};
    struct quad change = quad_gather(records->changes, AT(body_state));
    lanes x = GET(x) - (GET(vx) + change.of[X]), y = GET(y) - (GET(vy) + change.of[Y]);
    lanes fraction = lanes_min(GET(floor) / (lanes_sqrt(x * x + y * y) + 1e-30F), zero + 1);
    lanes squeeze = change.of[SQUEEZE] - quad_gather(records->earlier, AT(body_state)).of[SQUEEZE];
    lanes limit = GET(floor_rim) + GET(rolling) * lanes_max(squeeze, zero);
    lanes turn = lanes_min(lanes_max(GET(turn) - (GET(rim) + change.of[RIM]), -limit), limit);

    change.of[X] += x * fraction - GET(x);
    change.of[Y] += y * fraction - GET(y);
    change.of[RIM] += turn - GET(turn);
    SET(x, x * fraction);
    SET(y, y * fraction);
    SET(turn, turn);
    quad_scatter(records->changes, AT(body_state), change);
}

static void brake(struct p2_friction_constraint *batches, size_t count,
                  const struct p2_records *shared)
{
    const struct p2_records records = *shared;
    for (size_t i = 0; i < count; i++)
        for (size_t lane = 0; lane < P2_BATCH; lane += LANES)
            brake_lanes(&batches[i], lane, &records);
}

#endif
