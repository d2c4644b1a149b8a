/* A bounding volume hierarchy over pieces, built for one query. A zeroed tree is empty.
 *
 * AABBs cannot separate long slanting segments: those of a hatching all overlap. So each node also
 * has a strip, two lines parallel to its longest piece, that holds all of its centre lines. */
#ifndef P2_STRIP_TREE_H
#define P2_STRIP_TREE_H

#include "query/piece.h"

#include <float.h>

struct p2_strip_entry {
    struct p2_piece piece;
    uint32_t rank; /* its place in the order of adding */
    bool dynamic;
};

struct p2_strip_node {
    struct p2_aabb box; /* of the centre lines */
    vec normal;         /* of the strip: a unit vector, or zero if the box says as much */
    double low, high;   /* the strip: normal . point lies between these */
    double radius;      /* the largest */
    uint32_t first;     /* a leaf's first entry */
    uint32_t count;     /* 0 for a branch, whose two subtrees follow it */
    uint32_t skip;      /* the first node after this one's subtree */
    uint32_t body;      /* the slot that all of its pieces share, or P2_NONE */
    bool dynamic;       /* whether any of its pieces is */
};

struct p2_strip_tree {
    P2_ARRAY(struct p2_strip_entry) entries;
    P2_ARRAY(struct p2_strip_node) nodes;
};

typedef bool p2_body_filter(const phys2d_world *world, uint32_t slot);

/* Indexes the bodies that pass the filter. False means out of memory. Free it either way. */
bool p2_strip_tree_build(struct p2_strip_tree *index, const phys2d_world *world,
                         p2_body_filter *wanted);
void p2_strip_tree_free(struct p2_strip_tree *index);

/* More than rounding can add to the dot product of a unit vector and a point in this box. */
static inline double p2_strip_slack(struct p2_aabb box)
{
    double size = p2_max(-box.low.x, box.high.x) + p2_max(-box.low.y, box.high.y);
    return 16 * DBL_EPSILON * size + DBL_MIN;
}

#endif
