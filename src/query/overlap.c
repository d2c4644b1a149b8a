/* The worst overlap of a ball with what it can hit, by branch and bound.
 *
 * Each ball measures overlaps against its own radius; of two balls the smaller finds the larger
 * figure, so the greatest of all is the one wanted. A node is pruned unless it could exceed the
 * worst so far, which is what makes thousands of balls on one spot cheap. */
#include "query/pairs.h"
#include "query/strip_tree.h"
#include "world/pins.h"
#include "world/traits.h"

struct search {
    const phys2d_world *world;
    struct p2_strip_tree index;
    struct p2_pins pins;
    P2_ARRAY(uint64_t) linked; /* sorted pair_keys of the balls that a rigid link joins */
    double worst;
};

static uint64_t pair_key(uint32_t a, uint32_t b)
{
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

static int compare_keys(const void *a, const void *b, const void *context)
{
    (void)context;
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static bool list_linked(struct search *search)
{
    for (size_t i = 0; i < search->world->links.count; i++) {
        const struct p2_link *link = &search->world->links.at[i];
        if (p2_link_is_rigid(link) && !P2_PUSH(search->linked, pair_key(link->a, link->b)))
            return false;
    }
    P2_SORT(search->linked, compare_keys, NULL);
    return true;
}

static bool are_linked(const struct search *search, uint32_t a, uint32_t b)
{
    uint64_t key = pair_key(a, b);
    size_t low = 0, high = search->linked.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (search->linked.at[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < search->linked.count && search->linked.at[low] == key;
}

static bool can_hit(const struct search *search, uint32_t ball, uint32_t other)
{
    const struct p2_body *body = &search->world->bodies.at[other];
    if (!p2_layers_meet(search->world, ball, other))
        return false;
    if (body->kind != PHYS2D_LINK)
        return other != ball && !are_linked(search, ball, other) &&
               !p2_are_held_together(search->world, &search->pins, ball, other);
    const struct p2_link *link = &search->world->links.at[body->index];
    return link->a != ball && link->b != ball;
}

/* How far outside a box a point is along each axis; negative if it is within. */
static vec gaps_to_box(vec point, struct p2_aabb box)
{
    return (vec){p2_max(box.low.x - point.x, point.x - box.high.x),
                 p2_max(box.low.y - point.y, point.y - box.high.y)};
}

/* A first test, with no square root, that rules out nearly everything. */
static bool is_within_reach(const struct p2_piece *ball, struct p2_aabb box, double radius)
{
    vec gaps = gaps_to_box(ball->a, box);
    return p2_max(gaps.x, gaps.y) < ball->radius + radius;
}

static bool may_exceed_worst(const struct search *search, const struct p2_piece *ball,
                             double radius, double distance)
{
    double depth = ball->radius + radius - distance;
    return depth > 0 && depth / ball->radius > search->worst;
}

/* At most the distance to any piece of the node, even after rounding; else the result would
 * depend on the order of the search. */
static double distance_to_node(vec point, const struct p2_strip_node *node)
{
    double distance = p2_distance_to_aabb(point, node->box);
    if (vec_is_zero(node->normal))
        return distance;
    double offset = vec_dot(node->normal, point);
    double outside = p2_max(node->low - offset, offset - node->high);
    return p2_max(distance, outside - p2_strip_slack((struct p2_aabb){point, point}));
}

static bool may_hold_worse(const struct search *search, const struct p2_strip_entry *ball,
                           const struct p2_strip_node *node)
{
    vec centre = ball->piece.a;
    return is_within_reach(&ball->piece, node->box, node->radius) &&
           (ball->dynamic || node->dynamic) &&
           may_exceed_worst(search, &ball->piece, node->radius, distance_to_node(centre, node));
}

static void measure(struct search *search, const struct p2_piece *ball,
                    const struct p2_piece *other)
{
    struct p2_aabb box = p2_segment_aabb(other->a, other->b, 0);
    if (!is_within_reach(ball, box, other->radius))
        return;
    double distance = p2_max(p2_distance_to_aabb(ball->a, box),
                             vec_length(p2_from_segment(other->a, other->b, ball->a)));
    if (may_exceed_worst(search, ball, other->radius, distance) &&
        can_hit(search, ball->body, other->body))
        search->worst = (ball->radius + other->radius - distance) / ball->radius;
}

static void search_about(struct search *search, const struct p2_strip_entry *ball)
{
    const struct p2_strip_tree *index = &search->index;
    for (uint32_t g = 0; g < index->nodes.count;) {
        const struct p2_strip_node *node = &index->nodes.at[g];
        if (!may_hold_worse(search, ball, node)) {
            g = node->skip;
            continue;
        }
        for (uint32_t i = node->first; i < node->first + node->count; i++)
            if (ball->dynamic || index->entries.at[i].dynamic)
                measure(search, &ball->piece, &index->entries.at[i].piece);
        g++;
    }
}

bool p2_worst_overlap(const phys2d_world *world, double *overlap)
{
    struct search search = {.world = world};
    bool ready =
        world->balls.count == 0 || (p2_strip_tree_build(&search.index, world, p2_can_be_hit) &&
                                    list_linked(&search) && p2_find_pins(&search.pins, world));
    for (size_t i = 0; ready && i < search.index.entries.count; i++) {
        const struct p2_strip_entry *entry = &search.index.entries.at[i];
        if (world->bodies.at[entry->piece.body].kind == PHYS2D_BALL)
            search_about(&search, entry);
    }
    *overlap = search.worst;
    p2_strip_tree_free(&search.index);
    P2_FREE(search.linked);
    p2_pins_free(&search.pins);
    return ready;
}
