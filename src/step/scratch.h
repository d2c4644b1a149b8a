/* The working memory of a tick. It is kept only to save time: no result depends on it. */
#ifndef P2_SCRATCH_H
#define P2_SCRATCH_H

#include "impacts/loop.h"

/* clang-format off */
#define P2_SCRATCH_ARRAYS(X) \
    X(p2_indices, sleep_parents) /* by body, for union-find */ \
    X(P2_ARRAY(uint8_t), marks)  /* by body or by island: see sleep.c */
/* clang-format on */

struct p2_scratch {
    struct p2_bodies bodies;
    struct p2_shapes shapes;
    struct p2_broad_phase broad;
    struct p2_contacts contacts;
    struct p2_solver solver;
    struct p2_loop loop;
    int processors, thread_pool_size;
    P2_DECLARE_ARRAYS(P2_SCRATCH_ARRAYS)
};

/* Makes the world's scratch and cache if it has none, and its thread pool. False if out of memory.
 */
bool p2_scratch_prepare(phys2d_world *world);

void p2_scratch_destroy(struct p2_scratch *scratch);

#endif
