/* The code of the kernels that kernels.h describes, for any number of lanes. */
#ifndef P2_COLLISION_KERNELS_BODY_H
#define P2_COLLISION_KERNELS_BODY_H

#include "collision/hull_lanes.h"
#include "collision/kernel_advancement.h"
#include "collision/kernel_bounds.h"
#include "collision/kernel_earliest.h"
#include "collision/kernel_grid.h"
#include "collision/kernel_piles.h"
#include "collision/kernels.h"

static void collide(struct p2_hull_queries *queries)
{
#define GET(field) lanes_load(queries->field + lane)
#define SET(field, value) lanes_store(queries->field + lane, value)
    for (size_t lane = 0; lane < P2_BATCH; lane += LANES) {
        struct hull_pairs pairs = {.a = queries->a + lane,
                                   .b = queries->b + lane,
                                   .at = {{GET(x), GET(y)},
                                          {GET(travel_x), GET(travel_y)},
                                          {GET(a_cosine), GET(a_sine)},
                                          {GET(b_cosine), GET(b_sine)},
                                          GET(a_radius),
                                          GET(b_radius),
                                          GET(tolerance),
                                          GET(turn)}};
        collide_chunk(&pairs, 1);
        const struct manifold manifold = pairs.found;
        SET(nx, manifold.normal.x);
        SET(ny, manifold.normal.y);
        SET(gaps[0], manifold.gaps[0]);
        SET(gaps[1], manifold.gaps[1]);
        SET(separation, manifold.separation);
        SET(a_arm, manifold.a_normal_arm);
        SET(b_arm, manifold.b_normal_arm);
        SET(spread, manifold.spread);
        SET(round, (lanes)manifold.round);
    }
}

#endif
