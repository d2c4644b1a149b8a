/* A static AABB tree (bounding volume hierarchy). A zeroed tree is empty.
 *
 * Box2D's tree is updated in place. This one is built top-down in one go, splitting at the middle
 * of the longer axis. Its nodes lie in depth-first order with skip links, so a query needs no
 * stack. */
#ifndef P2_AABB_TREE_H
#define P2_AABB_TREE_H

#include "base/array.h"
#include "geometry/vec.h"

struct p2_tree_node {
    struct p2_aabb box;
    uint32_t item; /* P2_NONE for a branch, whose two subtrees follow it */
    uint32_t skip; /* the first node after this one's subtree */
};

struct p2_tree {
    P2_ARRAY(struct p2_tree_node) leaves, nodes;
};

/* To build: clear, add every item, then build. False means out of memory. The same items in the
 * same order give the same tree. */
void p2_tree_clear(struct p2_tree *tree);
bool p2_tree_add(struct p2_tree *tree, struct p2_aabb box, uint32_t item);
bool p2_tree_build(struct p2_tree *tree);
void p2_tree_free(struct p2_tree *tree);

/* Divides two or more leaves between the children of a branch at some depth. It moves those on one
 * side of the middle of the longer axis to the front, and counts them. Neither child is empty. */
size_t p2_tree_split(struct p2_tree_node *leaves, size_t count, int depth);

/* The next item whose AABB overlaps `box`, or P2_NONE after the last. *cursor starts at 0. */
static inline uint32_t p2_tree_next(const struct p2_tree *tree, struct p2_aabb box,
                                    uint32_t *cursor)
{
    for (uint32_t i = *cursor; i < tree->nodes.count;) {
        const struct p2_tree_node *node = &tree->nodes.at[i];
        if (!p2_aabbs_overlap(node->box, box)) {
            i = node->skip;
        } else if (node->item == P2_NONE) {
            i++;
        } else {
            *cursor = i + 1;
            return node->item;
        }
    }
    return P2_NONE;
}

#endif
