/* A copy of all that a slice changes, to go back to. */
#ifndef P2_CHECKPOINT_H
#define P2_CHECKPOINT_H

#include "world/world.h"

struct p2_checkpoint {
    P2_ARRAY(struct p2_ball) balls;
    P2_ARRAY(struct p2_properties) ball_properties;
    P2_ARRAY(struct p2_outline) outlines;
    P2_ARRAY(struct p2_link) links;
    P2_ARRAY(struct p2_cached_contact) loads;
    P2_ARRAY(struct p2_rig_cached_contact) rig_cache;
    P2_ARRAY(struct p2_sensor_overlap) sensor_overlaps;
    size_t events;
    struct p2_strain strain;
    float rig_rate, rig_calm;
};

/* False if out of memory. */
bool p2_checkpoint_save(struct p2_checkpoint *checkpoint, const phys2d_world *world);

/* It cannot fail, and uses the checkpoint up. */
void p2_checkpoint_restore(struct p2_checkpoint *checkpoint, phys2d_world *world);

void p2_checkpoint_free(struct p2_checkpoint *checkpoint);

#endif
