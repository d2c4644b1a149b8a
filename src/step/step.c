#include "physics/world.h"

phys2d_status phys2d_world_step(phys2d_world *world)
{
    world->ticks++;
    return PHYS2D_OK;
}

void phys2d_world_destroy(phys2d_world *world)
{
    if (world)
        p2_world_free(world);
}
