/* Choosing the grid's cells and the drifting frame from a sample of the shapes. The choice changes
 * how long a tick takes, and not which pairs collide. */
#ifndef P2_CELL_SIZE_H
#define P2_CELL_SIZE_H

#include "collision/shapes.h"

struct p2_grid_plan {
    vec drift;             /* m/s */
    double cell;           /* m */
    struct p2_aabb region; /* that holds most shapes */
};

struct p2_grid_plan p2_plan_grid(const struct p2_shapes *shapes);

/* Whether a shape has a bound: fixed balls are obstacles, and ghost links hit nothing. */
static inline bool p2_shape_has_bound(const struct p2_shapes *shapes, uint32_t shape)
{
    if (!p2_shape_is_link(shapes, shape))
        return shape >= shapes->bodies->first_free_ball;
    return !p2_link_of(shapes, shape)->ghost;
}

#endif
