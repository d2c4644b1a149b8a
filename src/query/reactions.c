#include "query/reactions.h"
#include "world/world.h"

#include <phys2d/query.h>

static bool sum_if_asleep(void *context, const phys2d_contact *contact)
{
    phys2d_world *world = context;
    uint32_t a = p2_slot_of(world, contact->a), b = p2_slot_of(world, contact->b);
    if (!world->impulse_sums.at[a].solved && !world->impulse_sums.at[b].solved)
        p2_sum_impulse(world, a, b, vec_scale(contact->force, 1 / world->settings.rate));
    return true;
}

void p2_sum_sleeping_contacts(phys2d_world *world)
{
    (void)phys2d_world_contacts(world, sum_if_asleep, world);
}

vec p2_reaction_of(const phys2d_world *world, phys2d_id id)
{
    uint32_t slot = p2_slot_of(world, id);
    vec force = vec_scale(world->impulse_sums.at[slot].impulse, world->settings.rate);
    if (!p2_joins(world->bodies.at[slot].kind))
        return force;
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    (void)phys2d_body_motion(world, id, &motion);
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    (void)phys2d_body_get(world, id, &body);
    if (body.kind != PHYS2D_LINK)
        return (vec){motion.tension + vec_length(force), 0};
    return (vec){motion.tension - vec_dot(force, p2_rotation(motion.angle)), 0};
}
