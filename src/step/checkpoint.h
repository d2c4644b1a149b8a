/* A copy of all that a slice changes, to go back to. */
#ifndef P2_CHECKPOINT_H
#define P2_CHECKPOINT_H

#include "physics/world.h"

struct p2_checkpoint {
    P2_ARRAY(struct p2_ball) balls;
    P2_ARRAY(struct p2_makeup) makeups;
    P2_ARRAY(struct p2_outline) outlines;
    P2_ARRAY(struct p2_link) links;
    P2_ARRAY(struct p2_load) loads;
    P2_ARRAY(struct p2_grip) grips;
    P2_ARRAY(struct p2_insider) insiders;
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
