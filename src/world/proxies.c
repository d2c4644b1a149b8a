#include "world/proxies.h"
#include "world/world.h"

/* The links and joints of a ball have tight leaves, which must follow its every move. */
static bool is_within_leaf(const struct p2_proxies *proxies, const struct p2_ball *ball)
{
    if ((ball->flags & P2_LINKED) || !p2_has_proxy(proxies, ball->body))
        return false;
    const struct p2_proxy *proxy = &proxies->of_slot.at[ball->body];
    const struct p2_aabb leaf = proxy->box,
                         box = p2_segment_aabb(ball->position, ball->position, ball->radius);
    return (box.low.x >= leaf.low.x) & (box.low.y >= leaf.low.y) & (box.high.x <= leaf.high.x) &
           (box.high.y <= leaf.high.y);
}

void p2_note_tick(phys2d_world *world)
{
    P2_ASSERT(!world->unsorted);
    if (world->proxies.of_slot.count == 0)
        return;
    for (size_t i = world->fixed_balls; i < world->balls.count; i++)
        if (!(world->balls.at[i].flags & P2_ASLEEP) &&
            !is_within_leaf(&world->proxies, &world->balls.at[i]))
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
