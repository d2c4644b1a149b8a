#include "query/search.h"
#include "world/ranges.h"

#include <phys2d/query.h>

/* Building the tree costs no more than this many passes over the bodies. */
enum { SCANS_PER_BUILD = 8 };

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

bool p2_scan_pieces(const phys2d_world *world, p2_piece_visitor *visit, void *context)
{
    uint32_t rank = 0;
    for (uint32_t slot = world->first_body; slot != P2_NONE; slot = world->bodies.at[slot].next) {
        const bool filled = world->bodies.at[slot].flags & PHYS2D_FILLED;
        struct p2_aabb box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
        for (struct p2_pieces walk = p2_pieces_of(world, slot); p2_next_piece(&walk);) {
            if (filled)
                box = p2_aabb_union(box, p2_segment_aabb(walk.piece.a, walk.piece.b, 0));
            if (!visit(context, &walk.piece, rank++))
                return false;
        }
        if (filled &&
            !visit(context, &(struct p2_piece){box.low, box.high, 0, slot, P2_NONE}, rank++))
            return false;
    }
    return true;
}

static bool index_piece(void *context, const struct p2_piece *piece, uint32_t rank)
{
    phys2d_world *world = context;
    return p2_tree_add(&world->piece_tree, p2_piece_aabb(piece), rank) &&
           P2_PUSH(world->indexed_pieces, *piece);
}

/* The tree is no part of the world's state, and one thread at a time uses a world. */
bool p2_index_if_worthwhile(const phys2d_world *seen)
{
    phys2d_world *world = (phys2d_world *)seen;
    bool often = false;
    if (!world->indexed) {
        often = world->searches >= SCANS_PER_BUILD;
        p2_tree_clear(&world->piece_tree);
        world->searches = 0;
        world->indexed = true;
    }
    often |= ++world->searches % SCANS_PER_BUILD == 0;
    if (often && world->piece_tree.nodes.count == 0) {
        world->indexed_pieces.count = 0;
        p2_tree_clear(&world->piece_tree);
        (void)(p2_scan_pieces(world, index_piece, world) && p2_tree_build(&world->piece_tree));
    }
    return world->piece_tree.nodes.count > 0;
}
