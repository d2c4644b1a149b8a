#include "step/scratch.h"

/* More threads than this spend longer waiting for each other than they save. */
enum { MAX_HELPFUL_THREADS = 8 };

static int threads_for(const phys2d_world *world)
{
    int processors = world->scratch->processors, threads = world->threads;
    if (threads == 0)
        threads = processors < MAX_HELPFUL_THREADS ? processors : MAX_HELPFUL_THREADS;
    int parts = (int)p2_context_parts(world->balls.count - world->fixed_balls);
    return threads < parts ? threads : parts;
}

bool p2_scratch_prepare(phys2d_world *world)
{
    if (!world->scratch) {
        world->scratch = calloc(1, sizeof *world->scratch);
        if (!world->scratch)
            return false;
        world->scratch->processors = p2_processor_count();
    }

    /* A thread pool that cannot be had is no error: the step only takes longer. */
    struct p2_scratch *scratch = world->scratch;
    int threads = threads_for(world);
    if (threads != scratch->thread_pool_size) {
        p2_thread_pool_destroy(scratch->ctx.pool);
        scratch->ctx.pool = threads > 1 ? p2_thread_pool_create(threads) : NULL;
        scratch->thread_pool_size = threads;
    }
    scratch->ctx.world = world;
    scratch->ctx.kernels = p2_choose_kernels(world->widest_lanes);
    return true;
}

void p2_scratch_destroy(struct p2_scratch *scratch)
{
    p2_thread_pool_destroy(scratch->ctx.pool);
    p2_context_free(&scratch->ctx);
    if (scratch->rig)
        p2_rig_destroy(scratch->rig);
    p2_routing_free(&scratch->routing);
    p2_checkpoint_free(&scratch->tick_start);
    p2_checkpoint_free(&scratch->slice_start);
    P2_FREE_ARRAYS(P2_SCRATCH_ARRAYS, scratch);
    free(scratch);
}
