/* Copying and destroying a world together with the solver's part of it, which world/ cannot see. */
#include "solver/cache.h"
#include "step/scratch.h"

phys2d_status phys2d_world_copy(const phys2d_world *world, phys2d_world **copy)
{
    if (!world || !copy)
        return PHYS2D_ERR_RANGE;
    phys2d_world *made = p2_world_copy(world);
    if (!made)
        return PHYS2D_ERR_MEMORY;
    if (world->cache) {
        made->cache = calloc(1, sizeof *made->cache);
        if (!made->cache || !p2_cache_copy(made->cache, world->cache)) {
            phys2d_world_destroy(made);
            return PHYS2D_ERR_MEMORY;
        }
    }
    *copy = made;
    return PHYS2D_OK;
}

size_t phys2d_world_bytes(const phys2d_world *world)
{
    return p2_world_bytes(world) + (world->cache ? p2_cache_bytes(world->cache) : 0);
}

void phys2d_world_destroy(phys2d_world *world)
{
    if (!world)
        return;
    if (world->scratch)
        p2_scratch_destroy(world->scratch);
    if (world->cache)
        p2_cache_free(world->cache);
    free(world->cache);
    p2_world_free(world);
}
