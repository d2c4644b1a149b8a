#include "query/search.h"
#include "query/refresh.h"
#include "world/ranges.h"

#include <phys2d/query.h>

static unsigned class_of(const struct p2_body *body)
{
    if (body->kind == PHYS2D_BALL)
        return PHYS2D_FIND_BALLS;
    if (p2_joins(body->kind))
        return PHYS2D_FIND_LINKS;
    return body->flags & PHYS2D_WALL ? PHYS2D_FIND_WALLS : PHYS2D_FIND_OUTLINES;
}

static bool can_move(const phys2d_world *world, uint32_t slot)
{
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    return phys2d_body_motion(world, p2_id_of(world, slot), &motion) == PHYS2D_OK &&
           motion.can_move;
}

bool p2_is_sought(const phys2d_world *world, uint32_t slot, unsigned which)
{
    return (which & class_of(&world->bodies.at[slot])) &&
           (!(which & PHYS2D_FIND_SOLID) || p2_can_be_hit(world, slot)) &&
           (!(which & PHYS2D_FIND_MOVABLE) || can_move(world, slot));
}

bool p2_passes(const phys2d_world *world, uint32_t slot, struct p2_search_filter filter)
{
    return (filter.layers & PHYS2D_LAYER_BIT(world->bodies.at[slot].layer)) &&
           p2_is_sought(world, slot, filter.which);
}

bool p2_can_search_between(vec a, vec b)
{
    return p2_vec_within(a, 2 * PHYS2D_MAX_COORDINATE) &&
           p2_vec_within(b, 2 * PHYS2D_MAX_COORDINATE);
}

/* The nearer child goes first, since what it holds usually rules out the other. */
static bool search_subtree(const struct p2_search *search, const struct p2_dynamic_node *nodes,
                           uint32_t top)
{
    const struct p2_dynamic_node *node = &nodes[top];
    if (node->is_leaf)
        return search->visit(search->context, node->leaf.owner, node->leaf.part, node->box);
    const uint32_t *children = node->branch.children;
    const double bounds[] = {search->bound(search->context, nodes[children[0]].box),
                             search->bound(search->context, nodes[children[1]].box)};
    for (size_t i = 0, next = bounds[1] < bounds[0]; i < 2; i++, next = 1 - next)
        if (bounds[next] <= *search->limit && !search_subtree(search, nodes, children[next]))
            return false;
    return true;
}

bool p2_search(const phys2d_world *world, struct p2_search search)
{
    if (!p2_refresh_proxies(world))
        return false;
    for (size_t i = 0; i < P2_COUNT(world->proxies.trees); i++) {
        const struct p2_dynamic_tree *tree = &world->proxies.trees[i];
        if (tree->root != P2_NO_NODE &&
            search.bound(search.context, tree->nodes.at[tree->root].box) <= *search.limit &&
            !search_subtree(&search, tree->nodes.at, tree->root))
            return false;
    }
    return true;
}
