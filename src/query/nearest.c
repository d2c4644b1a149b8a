/* The body at or near a point. A pass over the bodies and a search of the tree give one answer. */
#include "query/piece.h"
#include "query/search.h"
#include "world/filled.h"

#include <phys2d/query.h>

struct candidate {
    uint32_t slot;
    uint32_t rank; /* rises with the order of adding, which breaks the last tie */
    double distance, radius;
};

struct search {
    const phys2d_world *world;
    vec point;
    unsigned which;
    struct candidate best;
};

static bool is_better(struct candidate a, struct candidate b)
{
    if (a.distance != b.distance)
        return a.distance < b.distance;
    return a.radius != b.radius ? a.radius < b.radius : a.rank < b.rank;
}

static struct candidate inside_of(const phys2d_world *world, uint32_t slot, uint32_t rank)
{
    return (struct candidate){slot, rank, 0,
                              world->outlines.at[world->bodies.at[slot].index].extent};
}

static struct candidate surface_of(const struct p2_piece *piece, uint32_t rank, vec point)
{
    double distance = vec_length(p2_from_segment(piece->a, piece->b, point)) - piece->radius;
    return (struct candidate){piece->body, rank, p2_max(distance, 0), piece->radius};
}

static void offer(struct search *search, struct candidate next)
{
    if (is_better(next, search->best) && p2_is_sought(search->world, next.slot, search->which))
        search->best = next;
}

static void scan_bodies(struct search *search)
{
    const phys2d_world *world = search->world;
    for (uint32_t slot = world->first_body; slot != P2_NONE; slot = world->bodies.at[slot].next) {
        if (!p2_is_sought(world, slot, search->which & ~(unsigned)PHYS2D_FIND_MOVABLE))
            continue;
        if (p2_fills(world, slot, search->point))
            offer(search, inside_of(world, slot, 0));
        else
            for (struct p2_pieces walk = p2_pieces_of(world, slot); p2_next_piece(&walk);)
                offer(search, surface_of(&walk.piece, 0, search->point));
    }
}

/* From within a filled polygon its edges do not count, and from outside only they do. */
static void search_leaf(struct search *search, uint32_t item)
{
    const struct p2_piece *piece = &search->world->indexed_pieces.at[item];
    bool is_inside = piece->edge == P2_NONE;
    struct candidate next = is_inside ? inside_of(search->world, piece->body, item)
                                      : surface_of(piece, item, search->point);
    if (is_better(next, search->best) &&
        p2_fills(search->world, piece->body, search->point) == is_inside)
        offer(search, next);
}

/* No more than the distance to any piece in the box, even after rounding. */
static double least_distance(vec point, struct p2_aabb box)
{
    double size = fabs(box.low.x) + fabs(box.low.y) + fabs(box.high.x) + fabs(box.high.y);
    return p2_distance_to_aabb(point, box) * (1 - 1e-14) - 1e-14 * size;
}

/* The nearer child goes first, since what it holds usually rules out the other. */
static void search_node(struct search *search, uint32_t node)
{
    const struct p2_tree_node *nodes = search->world->piece_tree.nodes.at;
    if (nodes[node].item != P2_NONE) {
        search_leaf(search, nodes[node].item);
        return;
    }
    const uint32_t children[] = {node + 1, nodes[node + 1].skip};
    const double least[] = {least_distance(search->point, nodes[children[0]].box),
                            least_distance(search->point, nodes[children[1]].box)};
    size_t nearer = least[1] < least[0];
    if (least[nearer] <= search->best.distance)
        search_node(search, children[nearer]);
    if (least[1 - nearer] <= search->best.distance)
        search_node(search, children[1 - nearer]);
}

phys2d_id phys2d_body_nearest(const phys2d_world *world, phys2d_vec point, double reach,
                              unsigned which, double *distance)
{
    if (!isfinite(point.x) || !isfinite(point.y))
        return (phys2d_id){0};
    struct search search = {world, point, which, {P2_NONE, 0, reach, INFINITY}};
    if (p2_index_if_worthwhile(world))
        search_node(&search, 0);
    else
        scan_bodies(&search);
    if (search.best.slot == P2_NONE)
        return (phys2d_id){0};
    if (distance)
        *distance = search.best.distance;
    return p2_id_of(world, search.best.slot);
}
