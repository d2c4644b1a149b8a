/* A copy of all that a slice changes, to go back to. */
#ifndef P2_CHECKPOINT_H
#define P2_CHECKPOINT_H

#include "solver/cache.h"
#include "world/sensors.h"

/* clang-format off */
#define P2_CHECKPOINT_ARRAYS(X) \
    X(P2_ARRAY(struct p2_ball), balls) \
    X(P2_ARRAY(struct p2_properties), ball_properties) \
    X(P2_ARRAY(struct p2_outline), outlines) \
    X(P2_ARRAY(struct p2_link), links) \
    X(P2_ARRAY(struct p2_sensor_overlap), sensor_overlaps)
/* clang-format on */

struct p2_checkpoint {
    size_t events;
    phys2d_counters counters;
    struct p2_cache cache;
    P2_DECLARE_ARRAYS(P2_CHECKPOINT_ARRAYS)
};

/* False if out of memory. */
bool p2_checkpoint_save(struct p2_checkpoint *checkpoint, const phys2d_world *world);

/* It cannot fail, and uses the checkpoint up. */
void p2_checkpoint_restore(struct p2_checkpoint *checkpoint, phys2d_world *world);

void p2_checkpoint_free(struct p2_checkpoint *checkpoint);

#endif
