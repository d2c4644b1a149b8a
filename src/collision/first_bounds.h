/* Giving every shape its first bound in the grid, and its traits. */
#ifndef P2_FIRST_BOUNDS_H
#define P2_FIRST_BOUNDS_H

#include "collision/bounds.h"
#include "collision/broad_phase.h"

/* A shape's traits. A pair is free unless one of them needs judging, and is dropped if both are
 * dormant or both links. Only two that are jointed can be joined to each other. */
enum { P2_NEEDS_JUDGING = 1, P2_DORMANT = 2, P2_IS_LINK = 4, P2_JOINTED = 8 };
enum { P2_SPECIAL_IF_SHARED = P2_DORMANT | P2_IS_LINK | P2_JOINTED };
_Static_assert(P2_JOINTED < 1 << P2_TRAIT_BITS, "the traits fit in a tag");

/* Adds a pair to the list that its shapes' traits, or their tags, call for. The lists must have
 * room. */
P2_INLINE void p2_list_pair(struct p2_pairing_part *part, struct p2_shape_pair pair, unsigned first,
                            unsigned second)
{
    if (!((first | second) & P2_NEEDS_JUDGING))
        part->free_pairs.at[part->free_pairs.count++] = pair;
    else if (!(first & second & P2_SPECIAL_IF_SHARED))
        part->other_pairs.at[part->other_pairs.count++] = pair;
    else if (!(first & second & (P2_DORMANT | P2_IS_LINK)))
        part->jointed_pairs.at[part->jointed_pairs.count++] = pair;
}

/* The grid must have been reset. A part is marked as failed if it runs out of memory. */
void p2_draw_first_bounds(struct p2_broad_phase *broad);

#endif
