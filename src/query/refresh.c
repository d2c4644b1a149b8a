#include "query/refresh.h"
#include "query/parts.h"

/* How much a moving ball's leaf is fattened: by the lesser of these along its velocity, and by that
 * many radii all round. */
static const double TICKS_AHEAD = 8, RADII_AHEAD = 4, MARGIN = 0.5;

/* A place in the list of a body's leaves. */
struct cursor {
    struct p2_dynamic_tree *tree;
    struct p2_proxy *proxy;
    uint32_t leaf;
};

static bool append_leaf(void *context, uint32_t slot, uint32_t part, struct p2_aabb box)
{
    struct cursor *last = context;
    const uint32_t leaf =
        p2_dynamic_tree_insert(last->tree, box, (struct p2_leaf){slot, part, P2_NO_NODE});
    if (last->leaf == P2_NO_NODE)
        last->proxy->first_leaf = leaf;
    else
        last->tree->nodes.at[last->leaf].leaf.next = leaf;
    last->leaf = leaf;
    return leaf != P2_NO_NODE;
}

static bool move_leaf(void *context, uint32_t slot, uint32_t part, struct p2_aabb box)
{
    struct cursor *next = context;
    const struct p2_leaf leaf = next->tree->nodes.at[next->leaf].leaf;
    (void)slot, (void)part;
    P2_ASSERT(leaf.owner == slot && leaf.part == part);
    p2_dynamic_tree_move(next->tree, next->leaf, box);
    next->leaf = leaf.next;
    return true;
}

static bool insert_leaves(phys2d_world *world, uint32_t slot)
{
    struct p2_proxy *proxy = &world->proxies.of_slot.at[slot];
    proxy->fixed =
        !p2_joins(world->bodies.at[slot].kind) && (p2_slot_flags(world, slot) & P2_FIXED);
    proxy->box = (struct p2_aabb){0};
    struct cursor last = {&world->proxies.trees[proxy->fixed], proxy, P2_NO_NODE};
    return p2_visit_parts(world, slot, append_leaf, &last);
}

static void remove_leaves(struct p2_dynamic_tree *tree, struct p2_proxy *proxy)
{
    while (proxy->first_leaf != P2_NO_NODE) {
        const uint32_t leaf = proxy->first_leaf;
        proxy->first_leaf = tree->nodes.at[leaf].leaf.next;
        p2_dynamic_tree_remove(tree, leaf);
    }
}

/* The links and joints of a body change with it. */
static void note_attached(phys2d_world *world, uint32_t slot, enum p2_change change)
{
    for (uint32_t next = world->bodies.at[slot].first_link; next != P2_NONE;) {
        const struct p2_link *link = p2_link_in(world, next);
        p2_note_change(&world->proxies, next, change);
        next = link->next[link->b == slot];
    }
    for (uint32_t next = world->bodies.at[slot].first_joint; next != P2_NONE;) {
        const struct p2_joint *joint = &world->joints.at[world->bodies.at[next].index];
        p2_note_change(&world->proxies, next, change);
        next = joint->next[joint->b == slot];
    }
}

/* A ball's leaf has room for its next ticks, so that most ticks need not touch the tree. */
static void move_ball(phys2d_world *world, struct p2_proxy *proxy, const struct p2_ball *ball)
{
    const vec travel = vec_scale(ball->velocity, TICKS_AHEAD / world->settings.rate);
    const double most = RADII_AHEAD * ball->radius;
    const vec ahead = {p2_clamp(travel.x, -most, most), p2_clamp(travel.y, -most, most)};
    proxy->box = p2_segment_aabb(ball->position, vec_add(ball->position, ahead),
                                 (1 + MARGIN) * ball->radius);
    p2_dynamic_tree_move(&world->proxies.trees[0], proxy->first_leaf, proxy->box);
}

/* A tick moves a body a short way, so its leaves keep their places. An edit may put it anywhere,
 * and a fixed outline that has become a motor belongs in the other tree. */
static bool update_leaves(phys2d_world *world, uint32_t slot)
{
    struct p2_proxy *proxy = &world->proxies.of_slot.at[slot];
    struct cursor first = {&world->proxies.trees[proxy->fixed], proxy, proxy->first_leaf};
    if (proxy->change != P2_GONE)
        note_attached(world, slot, proxy->change);
    if (proxy->change == P2_STEPPED && !proxy->fixed &&
        world->bodies.at[slot].kind == PHYS2D_BALL) {
        move_ball(world, proxy, p2_ball_in(world, slot));
        return true;
    }
    if (proxy->change == P2_STEPPED && !proxy->fixed)
        return p2_visit_parts(world, slot, move_leaf, &first);
    remove_leaves(first.tree, proxy);
    return proxy->change == P2_GONE || insert_leaves(world, slot);
}

/* The list grows as links and joints are noted. */
static bool update_changed(phys2d_world *world)
{
    struct p2_proxies *proxies = &world->proxies;
    for (size_t i = 0; i < proxies->changed.count; i++)
        if (!update_leaves(world, proxies->changed.at[i]))
            return false;
    while (proxies->changed.count > 0)
        proxies->of_slot.at[proxies->changed.at[--proxies->changed.count]].change = P2_UNCHANGED;
    return true;
}

/* The bodies that have no proxy yet are the last in the order of adding. */
static bool insert_added(phys2d_world *world)
{
    struct p2_proxies *proxies = &world->proxies;
    uint32_t first = P2_NONE;
    for (uint32_t slot = world->last_body; slot != P2_NONE && !p2_has_proxy(proxies, slot);
         slot = world->bodies.at[slot].previous)
        first = slot;
    while (proxies->of_slot.count < world->bodies.count)
        if (!P2_PUSH(proxies->of_slot, (struct p2_proxy){0}))
            return false;
    for (uint32_t slot = first; slot != P2_NONE; slot = world->bodies.at[slot].next) {
        proxies->of_slot.at[slot].rank = proxies->next_rank++;
        if (!insert_leaves(world, slot))
            return false;
    }
    return P2_RESERVE(proxies->changed, proxies->of_slot.count);
}

/* The proxies are no part of the world's state, and one thread at a time uses a world. */
bool p2_refresh_proxies(const phys2d_world *seen)
{
    phys2d_world *world = (phys2d_world *)seen;
    if (!update_changed(world) || !insert_added(world)) {
        p2_proxies_free(&world->proxies);
        return false;
    }
    for (size_t i = 0; i < P2_COUNT(world->proxies.trees); i++)
        p2_dynamic_tree_refit(&world->proxies.trees[i]);
    return true;
}
