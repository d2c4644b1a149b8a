/* Routing bodies to the two solvers. The rig's share, called the cast, is the links and free
 * outlines that are awake, and all that they may reach within the slice, directly or through
 * others. Every other ball goes to the ball solver. */
#ifndef P2_ROUTING_H
#define P2_ROUTING_H

#include "rig/rig.h"
#include "solver/context.h"

enum p2_cast_piece_kind { P2_BALL_PIECE, P2_EDGE_PIECE, P2_LINK_PIECE };

/* A ball, a link or an edge of an outline, as it lies at the start of the slice. */
struct p2_cast_piece {
    struct p2_capsule capsule;
    uint32_t kind;
    uint32_t index; /* of its body, in the world's array for that kind */
    bool solid;
};

/* What is known of a ball or an outline. */
struct p2_role {
    bool cast;
    uint32_t first_piece;
    double travel; /* m: a guess at first, and then what the rig reported */
};

/* clang-format off */
#define P2_ROUTING_ARRAYS(X) \
    X(P2_ARRAY(struct p2_cast_piece), pieces) \
    X(P2_ARRAY(struct p2_role), balls) \
    X(P2_ARRAY(struct p2_role), outlines) \
    X(P2_ARRAY(struct p2_role), links) \
    X(p2_indices, fresh) /* pieces in the cast that have yet to look around */
/* clang-format on */

struct p2_routing {
    struct p2_cast cast;
    struct p2_tree waiting; /* the pieces that were not awake */
    size_t size;            /* bodies in the cast */
    size_t loose;           /* balls with no link that are not in the cast */
    struct p2_capsule_set zones;
    P2_DECLARE_ARRAYS(P2_ROUTING_ARRAYS)
};

static inline struct p2_role *p2_role_of(struct p2_routing *routing,
                                         const struct p2_cast_piece *piece)
{
    if (piece->kind == P2_BALL_PIECE)
        return &routing->balls.at[piece->index];
    return &(piece->kind == P2_EDGE_PIECE ? routing->outlines.at : routing->links.at)[piece->index];
}

/* Each of these is false if out of memory. */

/* Lists the pieces, and casts those that are awake. */
bool p2_routing_begin(struct p2_routing *routing, const phys2d_world *world, double dt);

/* Casts the sleeping pieces that a motor or a ball of the ball solver may reach. */
bool p2_routing_wake(struct p2_routing *routing, struct p2_context *ctx);

/* Casts whatever the cast may reach. */
bool p2_routing_spread(struct p2_routing *routing, struct p2_context *ctx);

/* Lists the cast for the rig, wakes it, and takes its balls from the ball solver. */
bool p2_routing_call(struct p2_routing *routing, struct p2_context *ctx);

/* Takes in how far the rig moved each body, for the next spread to start from. */
bool p2_routing_review(struct p2_routing *routing, const phys2d_world *world);

/* Marks out where the ball solver's balls may not go. */
bool p2_routing_fence(struct p2_routing *routing);

/* Casts a body, whose pieces lie in a row. */
bool p2_routing_enrol(struct p2_routing *routing, struct p2_role *role);

bool p2_routing_add_ball(struct p2_routing *routing, const phys2d_world *world, uint32_t index,
                         double dt);
bool p2_routing_add_all(struct p2_routing *routing, const phys2d_world *world, double dt);

void p2_routing_free(struct p2_routing *routing);

#endif
