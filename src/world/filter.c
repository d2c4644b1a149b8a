#include "world/filter.h"
#include "world/traits.h"

bool p2_may_meet(const phys2d_world *world, phys2d_id a, phys2d_id b)
{
    return p2_layers_meet(world, p2_slot_of(world, a), p2_slot_of(world, b));
}

bool p2_has_joint(const phys2d_world *world, phys2d_id body)
{
    return world->bodies.at[p2_slot_of(world, body)].first_joint != P2_NONE;
}
