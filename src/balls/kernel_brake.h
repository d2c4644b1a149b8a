/* The floor and rolling resistance, which stop a ball if a limited impulse will do it:
 *
 *     P = cap(P - v, floor)        Q = clamp(Q - rim, ±(floor on the rim + rolling × squeeze))
 */
#ifndef P2_KERNEL_BRAKE_H
#define P2_KERNEL_BRAKE_H

#include "balls/kernel_press.h"

KERNEL void brake_lanes(struct p2_brakes *batch, size_t lane, const struct p2_records *records)
{
    const lanes zero = {0};
    struct quad change = quad_gather(records->changes, AT(track));
    lanes x = GET(x) - (GET(vx) + change.of[X]), y = GET(y) - (GET(vy) + change.of[Y]);
    lanes share = lanes_min(GET(floor) / (lanes_sqrt(x * x + y * y) + 1e-30F), zero + 1);
    lanes squeeze = change.of[SQUEEZE] - quad_gather(records->earlier, AT(track)).of[SQUEEZE];
    lanes limit = GET(floor_rim) + GET(rolling) * lanes_max(squeeze, zero);
    lanes turn = lanes_min(lanes_max(GET(turn) - (GET(rim) + change.of[RIM]), -limit), limit);

    change.of[X] += x * share - GET(x);
    change.of[Y] += y * share - GET(y);
    change.of[RIM] += turn - GET(turn);
    SET(x, x * share);
    SET(y, y * share);
    SET(turn, turn);
    quad_scatter(records->changes, AT(track), change);
}

static void brake(struct p2_brakes *batches, size_t count, const struct p2_records *shared)
{
    const struct p2_records records = *shared;
    for (size_t i = 0; i < count; i++)
        for (size_t lane = 0; lane < P2_BATCH; lane += LANES)
            brake_lanes(&batches[i], lane, &records);
}

#endif
