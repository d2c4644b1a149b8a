/* The bodies that overlap a box. */
#include "geometry/segments.h"
#include "query/search.h"
#include "world/filled.h"

#include <phys2d/query.h>

struct area {
    const phys2d_world *world;
    struct p2_search_filter filter;
    struct p2_aabb box;
    p2_indices found; /* slots */
};

static bool overlaps_box(const phys2d_world *world, const struct p2_piece *piece,
                         struct p2_aabb box)
{
    if (piece->edge == P2_NONE)
        return p2_fills(world, piece->body, box.low);
    if (p2_min(p2_distance_to_aabb(piece->a, box), p2_distance_to_aabb(piece->b, box)) <=
        piece->radius)
        return true;
    const vec corners[] = {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
    for (size_t i = 0; i < P2_COUNT(corners); i++)
        if (vec_length(p2_from_segment(piece->a, piece->b, corners[i])) <= piece->radius ||
            phys2d_segments_meet(piece->a, piece->b, corners[i], corners[(i + 1) % 4], NULL))
            return true;
    return false;
}

/* Pieces must come by rank, which brings each body's together. Here and below, false means out of
 * memory. */
static bool offer(void *context, const struct p2_piece *piece, uint32_t rank)
{
    struct area *area = context;
    const size_t count = area->found.count;
    (void)rank;
    if (!p2_aabbs_overlap(area->box, p2_piece_aabb(piece)) ||
        (count > 0 && area->found.at[count - 1] == piece->body) ||
        !p2_passes(area->world, piece->body, area->filter) ||
        !overlaps_box(area->world, piece, area->box))
        return true;
    return P2_PUSH(area->found, piece->body);
}

static bool search_tree(struct area *area)
{
    p2_indices near = {0};
    bool ready = true;
    for (uint32_t cursor = 0, i;
         ready && (i = p2_tree_next(&area->world->piece_tree, area->box, &cursor)) != P2_NONE;)
        ready = P2_PUSH(near, i);
    p2_sort_indices(&near);
    for (size_t i = 0; ready && i < near.count; i++)
        ready = offer(area, &area->world->indexed_pieces.at[near.at[i]], near.at[i]);
    P2_FREE(near);
    return ready;
}

phys2d_status phys2d_world_area(const phys2d_world *world, phys2d_vec corner, phys2d_vec opposite,
                                unsigned which, uint64_t layers, phys2d_body_visitor *visit,
                                void *context)
{
    if (!world || !visit || !p2_can_search_between(corner, opposite))
        return PHYS2D_ERR_RANGE;
    struct area area = {world, {which, layers}, p2_segment_aabb(corner, opposite, 0), {0}};
    const bool ready =
        p2_index_if_worthwhile(world) ? search_tree(&area) : p2_scan_pieces(world, offer, &area);
    for (size_t i = 0; ready && i < area.found.count; i++)
        if (!visit(context, p2_id_of(world, area.found.at[i])))
            break;
    P2_FREE(area.found);
    return ready ? PHYS2D_OK : PHYS2D_ERR_MEMORY;
}
