#include "world/impulses.h"
#include "world/world.h"

bool p2_begin_impulse_sums(phys2d_world *world)
{
    if (!P2_RESIZE(world->impulse_sums, world->bodies.count))
        return false;
    P2_ZERO(world->impulse_sums);
    return true;
}

void p2_end_impulse_sums(phys2d_world *world)
{
    world->impulse_sums.count = 0;
}

void p2_sum_impulse(phys2d_world *world, uint32_t from, uint32_t to, vec impulse)
{
    for (size_t i = 0; i < 2; i++) {
        uint32_t slot = i ? to : from;
        if (slot >= world->impulse_sums.count || world->bodies.at[slot].kind == PHYS2D_LINK)
            continue;
        vec *sum = &world->impulse_sums.at[slot].impulse;
        *sum = vec_mul_add(*sum, impulse, i ? 1 : -1);
    }
}
