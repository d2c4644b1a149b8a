#include "world/proxies.h"
#include "world/world.h"

void p2_note_tick(phys2d_world *world)
{
    P2_ASSERT(!world->unsorted);
    if (world->proxies.of_slot.count == 0)
        return;
    for (size_t i = world->fixed_balls; i < world->balls.count; i++)
        if (!(world->balls.at[i].flags & P2_ASLEEP))
            p2_note_change(&world->proxies, world->balls.at[i].body, P2_STEPPED);
    for (size_t i = 0; i < world->moving_outlines; i++)
        if (!(world->outlines.at[i].flags & P2_ASLEEP))
            p2_note_change(&world->proxies, world->outlines.at[i].body, P2_STEPPED);
}

void p2_proxies_free(struct p2_proxies *proxies)
{
    P2_FREE(proxies->of_slot);
    P2_FREE(proxies->changed);
    for (size_t i = 0; i < P2_COUNT(proxies->trees); i++)
        p2_dynamic_tree_free(&proxies->trees[i]);
}
