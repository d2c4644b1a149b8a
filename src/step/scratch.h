/* What a step works with. Nothing in it outlives a tick but its capacity. */
#ifndef P2_SCRATCH_H
#define P2_SCRATCH_H

#include "solver/context.h"
#include "step/checkpoint.h"
#include "step/routing.h"

/* clang-format off */
#define P2_SCRATCH_ARRAYS(X) \
    X(p2_indices, islands) \
    X(P2_ARRAY(bool), stirring) /* by island */
/* clang-format on */

struct p2_scratch {
    struct p2_context ctx;
    struct p2_rig *rig;
    struct p2_routing routing;
    struct p2_checkpoint tick_start, slice_start;
    int thread_pool_size;
    int processors;
    P2_DECLARE_ARRAYS(P2_SCRATCH_ARRAYS)
};

/* Makes the world's scratch if it has none, and fits its thread pool to the world. */
bool p2_scratch_prepare(phys2d_world *world);

void p2_scratch_destroy(struct p2_scratch *scratch);

#endif
