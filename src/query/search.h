/* What searches by ray, area and distance share: a pass over every body's pieces, and an AABB tree
 * of them. The solver's grid lasts only for a tick and holds only what moves, so this tree is built
 * anew after a change. */
#ifndef P2_SEARCH_H
#define P2_SEARCH_H

#include "query/piece.h"

struct p2_search_filter {
    unsigned which; /* PHYS2D_FIND_ bits */
    uint64_t layers;
};

/* Whether such bits, or a whole filter, allow the body in a slot. */
bool p2_is_sought(const phys2d_world *world, uint32_t slot, unsigned which);
bool p2_passes(const phys2d_world *world, uint32_t slot, struct p2_search_filter filter);

/* Whether both points are within the range of a search. */
bool p2_can_search_between(vec a, vec b);

static inline struct p2_aabb p2_piece_aabb(const struct p2_piece *piece)
{
    return p2_segment_aabb(piece->a, piece->b, piece->radius);
}

/* A piece's rank rises with the order of adding, and is its item in the tree. The inside of a
 * filled polygon is one more piece, with no edge, across its AABB. Returning false ends the pass.
 */
typedef bool p2_piece_visitor(void *context, const struct p2_piece *piece, uint32_t rank);

/* Returns whether it went to the end. */
bool p2_scan_pieces(const phys2d_world *world, p2_piece_visitor *visit, void *context);

/* Builds the tree once passes have cost as much as that would, or at once if they would have before
 * the last change. Returns whether there is a tree to search. */
bool p2_index_if_worthwhile(const phys2d_world *world);

#endif
