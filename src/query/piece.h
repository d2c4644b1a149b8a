/* Any body as capsules in world coordinates, called pieces. An outline has one for each edge, a
 * link or joint has one, and a ball has one of no length. */
#ifndef P2_PIECE_H
#define P2_PIECE_H

#include "world/world.h"

struct p2_piece {
    vec a, b;
    double radius;
    uint32_t body; /* its slot */
    uint32_t edge;
};

/*     for (struct p2_pieces walk = p2_pieces_of(world, slot); p2_next_piece(&walk);)
 *         use(&walk.piece); */
struct p2_pieces {
    struct p2_piece piece;
    uint32_t done, count;
    const struct p2_outline *outline; /* NULL for a ball, link or joint */
    const vec *points;
    vec turn;
};

struct p2_pieces p2_pieces_of(const phys2d_world *world, uint32_t slot);
bool p2_next_piece(struct p2_pieces *walk);

/* One piece, without a walk past those before it. */
struct p2_piece p2_piece_at(const phys2d_world *world, uint32_t slot, uint32_t edge);

/* Whether forces can move a body. A link counts as dynamic; a motor does not. */
bool p2_is_dynamic(const phys2d_world *world, uint32_t slot);

/* False for a sensor, a ghost or a joint. */
static inline bool p2_can_be_hit(const phys2d_world *world, uint32_t slot)
{
    const struct p2_body *body = &world->bodies.at[slot];
    return body->role == PHYS2D_SOLID && !(body->flags & PHYS2D_GHOST) && !p2_is_joint(body->kind);
}

#endif
