/* Copying and destroying a world together with the solver's part of it, which world/ cannot see. */
#include "step/scratch.h"

phys2d_status phys2d_world_copy(const phys2d_world *world, phys2d_world **copy)
{
    if (!world || !copy)
        return PHYS2D_ERR_RANGE;
    phys2d_world *made = p2_world_copy(world);
    if (!made)
        return PHYS2D_ERR_MEMORY;
    made->cache = world->cache ? p2_cache_copy(world->cache) : NULL;
    if (world->cache && !made->cache) {
        p2_world_free(made);
        return PHYS2D_ERR_MEMORY;
    }
    *copy = made;
    return PHYS2D_OK;
}

size_t phys2d_world_bytes(const phys2d_world *world)
{
    return p2_world_bytes(world) + p2_cache_bytes(world->cache);
}

void phys2d_world_destroy(phys2d_world *world)
{
    if (!world)
        return;
    if (world->scratch)
        p2_scratch_destroy(world->scratch);
    p2_cache_destroy(world->cache);
    p2_world_free(world);
}
