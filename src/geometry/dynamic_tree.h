/* An AABB tree whose leaves come, go and move. A zeroed tree is empty.
 *
 * Box2D's dynamic tree reinserts the leaves that move, and balances by rotations. Here the branches
 * above them are refitted, which costs far less when many move. A subtree that has worn out is
 * rebuilt, as in a scapegoat tree. */
#ifndef P2_DYNAMIC_TREE_H
#define P2_DYNAMIC_TREE_H

#include "geometry/aabb_tree.h"

/* Node 0 is never used. */
enum { P2_NO_NODE = 0 };

/* What a leaf stands for. The tree does not read it. */
struct p2_leaf {
    uint32_t owner, part;
    uint32_t next; /* the owner's next leaf */
};

struct p2_branch {
    uint32_t children[2];
    int32_t life;   /* the moves of leaves that it may yet take; below 0 it is worn out */
    float max_load; /* the cost over its own perimeter that wears it out */
};

struct p2_dynamic_node {
    _Alignas(P2_CACHE_LINE) struct p2_aabb box;
    union {
        struct p2_leaf leaf;
        struct p2_branch branch;
    };
    float cost;      /* m: the sum of the perimeters of the branches in its subtree */
    uint32_t parent; /* it also chains the free nodes */
    bool is_leaf;
    bool dirty; /* it awaits a refit, and so do all its ancestors */
};

struct p2_dynamic_tree {
    P2_ARRAY(struct p2_dynamic_node) nodes;
    P2_ARRAY(struct p2_tree_node) gathered; /* working memory, with room for every leaf */
    uint32_t root, free_node;
};

/* Returns the new leaf, whose index lasts until it is removed, or P2_NO_NODE if out of memory. No
 * other call allocates. */
uint32_t p2_dynamic_tree_insert(struct p2_dynamic_tree *tree, struct p2_aabb box,
                                struct p2_leaf leaf);
void p2_dynamic_tree_remove(struct p2_dynamic_tree *tree, uint32_t leaf);

/* The leaf keeps its place in the tree, so this suits a short move. */
void p2_dynamic_tree_move(struct p2_dynamic_tree *tree, uint32_t leaf, struct p2_aabb box);

/* Makes the tree ready to search, after any number of the three calls above. */
void p2_dynamic_tree_refit(struct p2_dynamic_tree *tree);

void p2_dynamic_tree_free(struct p2_dynamic_tree *tree);

#endif
