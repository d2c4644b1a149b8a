#include "step/scratch.h"

/* More threads than this spend longer waiting for each other than they save. */
enum { MAX_HELPFUL_THREADS = 8 };

static int threads_for(const phys2d_world *world)
{
    int processors = world->scratch->processors, threads = world->threads;
    if (threads == 0)
        threads = processors < MAX_HELPFUL_THREADS ? processors : MAX_HELPFUL_THREADS;
    int parts = (int)p2_part_count(world->balls.count + world->moving_outlines);
    return threads < parts ? threads : parts;
}

bool p2_scratch_prepare(phys2d_world *world)
{
    if (!world->cache)
        world->cache = calloc(1, sizeof *world->cache);
    if (!world->cache || !p2_cache_fit(world->cache, world->bodies.count))
        return false;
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
        p2_thread_pool_destroy(scratch->bodies.pool);
        scratch->bodies.pool = threads > 1 ? p2_thread_pool_create(threads) : NULL;
        scratch->thread_pool_size = threads;
    }
    return true;
}

void p2_scratch_destroy(struct p2_scratch *scratch)
{
    p2_thread_pool_destroy(scratch->bodies.pool);
    P2_FREE_ARRAYS(P2_BODIES_ARRAYS, &scratch->bodies);
    p2_pins_free(&scratch->bodies.pins);
    P2_FREE_ARRAYS(P2_SHAPES_ARRAYS, &scratch->shapes);
    p2_broad_phase_free(&scratch->broad);
    p2_contacts_free(&scratch->contacts);
    p2_solver_free(&scratch->solver);
    p2_loop_free(&scratch->loop);
    P2_FREE_ARRAYS(P2_SCRATCH_ARRAYS, scratch);
    free(scratch);
}
