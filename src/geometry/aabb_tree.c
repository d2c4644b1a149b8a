#include "geometry/aabb_tree.h"

/* Deeper than this, the items are spread so unevenly that halving the list is the safer split. */
enum { DEEPEST_SPATIAL_SPLIT = 48 };

void p2_tree_clear(struct p2_tree *tree)
{
    tree->leaves.count = tree->nodes.count = 0;
}

bool p2_tree_add(struct p2_tree *tree, struct p2_aabb box, uint32_t item)
{
    P2_ASSERT(item != P2_NONE && box.low.x <= box.high.x && box.low.y <= box.high.y);
    return P2_PUSH(tree->leaves, (struct p2_tree_node){box, item, 0});
}

static vec doubled_centre(const struct p2_tree_node *leaf)
{
    return vec_add(leaf->box.low, leaf->box.high);
}

size_t p2_tree_split(struct p2_tree_node *leaves, size_t count, int depth)
{
    if (depth >= DEEPEST_SPATIAL_SPLIT)
        return count / 2;
    struct p2_aabb centres = {doubled_centre(leaves), doubled_centre(leaves)};
    for (size_t i = 1; i < count; i++) {
        vec centre = doubled_centre(&leaves[i]);
        centres = p2_aabb_union(centres, (struct p2_aabb){centre, centre});
    }
    vec size = vec_sub(centres.high, centres.low), middle = vec_mul_add(centres.low, size, 0.5);

    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        struct p2_tree_node leaf = leaves[i];
        vec centre = doubled_centre(&leaf);
        if (size.x > size.y ? centre.x < middle.x : centre.y < middle.y) {
            leaves[i] = leaves[front];
            leaves[front++] = leaf;
        }
    }
    return front == 0 || front == count ? count / 2 : front;
}

static struct p2_aabb build_subtree(struct p2_tree *tree, struct p2_tree_node *leaves, size_t count,
                                    int depth)
{
    struct p2_tree_node *node = &tree->nodes.at[tree->nodes.count++];
    *node = leaves[0];
    if (count > 1) {
        size_t front = p2_tree_split(leaves, count, depth);
        struct p2_aabb first = build_subtree(tree, leaves, front, depth + 1);
        node->box =
            p2_aabb_union(first, build_subtree(tree, leaves + front, count - front, depth + 1));
        node->item = P2_NONE;
    }
    node->skip = (uint32_t)tree->nodes.count;
    return node->box;
}

bool p2_tree_build(struct p2_tree *tree)
{
    tree->nodes.count = 0;
    if (!P2_RESERVE(tree->nodes, 2 * tree->leaves.count))
        return false;
    if (tree->leaves.count)
        build_subtree(tree, tree->leaves.at, tree->leaves.count, 0);
    P2_ASSERT(tree->leaves.count == 0 || tree->nodes.count == 2 * tree->leaves.count - 1);
    return true;
}

void p2_tree_free(struct p2_tree *tree)
{
    P2_FREE(tree->leaves);
    P2_FREE(tree->nodes);
}
