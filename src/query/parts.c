#include "query/parts.h"
#include "query/band.h"

bool p2_visit_parts(const phys2d_world *world, uint32_t slot, p2_part_visitor *visit, void *context)
{
    const struct p2_body *body = &world->bodies.at[slot];
    if (body->kind == PHYS2D_ARC)
        return visit(context, slot, P2_CURVE, p2_band_aabb(p2_band_of(world, slot)));
    struct p2_aabb whole = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (struct p2_pieces walk = p2_pieces_of(world, slot); p2_next_piece(&walk);) {
        const struct p2_piece *piece = &walk.piece;
        const struct p2_aabb box = p2_segment_aabb(piece->a, piece->b, piece->radius);
        if (!visit(context, slot, piece->edge, box))
            return false;
        whole = p2_aabb_union(whole, box);
    }
    return !(body->flags & PHYS2D_FILLED) || visit(context, slot, P2_INSIDE, whole);
}
