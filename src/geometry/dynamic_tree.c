/* A branch wears out in two ways. Its load, the number of branches that a random line through it
 * meets, may grow as its leaves mingle. And each move or insertion below it spends some of its
 * life, which bounds the depth, and renews a subtree that was built when its leaves lay in a heap.
 * A life is in proportion to the number of leaves, so it pays for the rebuild. */
#include "geometry/dynamic_tree.h"

/* A branch lives for this many moves of each leaf, or until as many leaves again are inserted. */
enum { LIFE_PER_LEAF = 64 };

/* The factor by which a load may grow. */
#define LOAD_GROWTH 1.5F

static float perimeter(struct p2_aabb box)
{
    return 2 * (float)((box.high.x - box.low.x) + (box.high.y - box.low.y));
}

static uint32_t take_node(struct p2_dynamic_tree *tree)
{
    const uint32_t node = tree->free_node;
    if (node == P2_NO_NODE)
        return (uint32_t)tree->nodes.count++;
    tree->free_node = tree->nodes.at[node].parent;
    return node;
}

static void release_node(struct p2_dynamic_tree *tree, uint32_t node)
{
    tree->nodes.at[node].parent = tree->free_node;
    tree->free_node = node;
}

/* The index by which a node's parent, or else the tree, holds it. */
static uint32_t *link_to(struct p2_dynamic_tree *tree, uint32_t node)
{
    const uint32_t parent = tree->nodes.at[node].parent;
    if (parent == P2_NO_NODE)
        return &tree->root;
    uint32_t *children = tree->nodes.at[parent].branch.children;
    return &children[children[1] == node];
}

static void mark_dirty(struct p2_dynamic_node *nodes, uint32_t node)
{
    for (; node != P2_NO_NODE && !nodes[node].dirty; node = nodes[node].parent)
        nodes[node].dirty = true;
}

static void fit_to_children(const struct p2_dynamic_node *nodes, struct p2_dynamic_node *node)
{
    const struct p2_dynamic_node *a = &nodes[node->branch.children[0]];
    const struct p2_dynamic_node *b = &nodes[node->branch.children[1]];
    node->box = p2_aabb_union(a->box, b->box);
    node->cost = perimeter(node->box) + a->cost + b->cost;
    node->dirty = a->dirty | b->dirty;
}

/* Puts a new branch over two subtrees. */
static uint32_t join(struct p2_dynamic_tree *tree, uint32_t a, uint32_t b, uint32_t parent,
                     int32_t life)
{
    const uint32_t index = take_node(tree);
    struct p2_dynamic_node *nodes = tree->nodes.at, *node = &nodes[index];
    *node = (struct p2_dynamic_node){.branch = {{a, b}, life, 0}, .parent = parent};
    nodes[a].parent = nodes[b].parent = index;
    fit_to_children(nodes, node);
    if (node->cost > 0)
        node->branch.max_load = LOAD_GROWTH * node->cost / perimeter(node->box);
    return index;
}

static float growth(struct p2_aabb box, struct p2_aabb added)
{
    return perimeter(p2_aabb_union(box, added)) - perimeter(box);
}

/* Descends to where a box adds least. A worn branch ends the descent, since it will be rebuilt. */
static uint32_t find_sibling(struct p2_dynamic_tree *tree, struct p2_aabb box)
{
    struct p2_dynamic_node *nodes = tree->nodes.at;
    uint32_t node = tree->root;
    while (!nodes[node].is_leaf && nodes[node].branch.life >= 0) {
        const uint32_t *children = nodes[node].branch.children;
        nodes[node].branch.life -= LIFE_PER_LEAF;
        node = children[growth(nodes[children[1]].box, box) < growth(nodes[children[0]].box, box)];
    }
    return node;
}

/* A new branch is worn from the start. So many insertions in a row only pile up above the root,
 * and the next refit builds the whole tree at once. */
uint32_t p2_dynamic_tree_insert(struct p2_dynamic_tree *tree, struct p2_aabb box,
                                struct p2_leaf leaf)
{
    if (!P2_RESERVE(tree->nodes, tree->nodes.count + 3) ||
        !P2_RESERVE(tree->gathered, tree->nodes.count / 2 + 1))
        return P2_NO_NODE;
    tree->nodes.count += tree->nodes.count == 0;
    const uint32_t node = take_node(tree);
    tree->nodes.at[node] =
        (struct p2_dynamic_node){.box = box, .leaf = leaf, .is_leaf = true, .dirty = true};
    if (tree->root == P2_NO_NODE)
        return tree->root = node;
    const uint32_t sibling = find_sibling(tree, box), parent = tree->nodes.at[sibling].parent;
    uint32_t *link = link_to(tree, sibling);
    *link = join(tree, sibling, node, parent, -1);
    mark_dirty(tree->nodes.at, parent);
    return node;
}

void p2_dynamic_tree_remove(struct p2_dynamic_tree *tree, uint32_t leaf)
{
    struct p2_dynamic_node *nodes = tree->nodes.at;
    const uint32_t parent = nodes[leaf].parent;
    P2_ASSERT(nodes[leaf].is_leaf);
    release_node(tree, leaf);
    if (parent == P2_NO_NODE) {
        tree->root = P2_NO_NODE;
        return;
    }
    const uint32_t *children = nodes[parent].branch.children;
    const uint32_t sibling = children[children[0] == leaf];
    *link_to(tree, parent) = sibling;
    nodes[sibling].parent = nodes[parent].parent;
    mark_dirty(nodes, nodes[parent].parent);
    release_node(tree, parent);
}

void p2_dynamic_tree_move(struct p2_dynamic_tree *tree, uint32_t leaf, struct p2_aabb box)
{
    P2_ASSERT(tree->nodes.at[leaf].is_leaf);
    tree->nodes.at[leaf].box = box;
    mark_dirty(tree->nodes.at, leaf);
}

/* Releases the branches of a subtree, and counts its leaves. The branches that insertions pile up
 * may be too deep for recursion. */
static size_t gather_leaves(struct p2_dynamic_tree *tree, uint32_t top)
{
    struct p2_tree_node *gathered = tree->gathered.at;
    size_t count = 1;
    gathered[0].item = top;
    for (size_t i = 0; i < count;) {
        struct p2_dynamic_node *node = &tree->nodes.at[gathered[i].item];
        if (node->is_leaf) {
            node->dirty = false;
            gathered[i++].box = node->box;
            continue;
        }
        P2_ASSERT(count < tree->gathered.capacity);
        release_node(tree, gathered[i].item);
        gathered[i].item = node->branch.children[0];
        gathered[count++].item = node->branch.children[1];
    }
    return count;
}

static uint32_t build(struct p2_dynamic_tree *tree, struct p2_tree_node *leaves, size_t count,
                      int depth)
{
    if (count == 1)
        return leaves->item;
    const size_t front = p2_tree_split(leaves, count, depth);
    const uint32_t first = build(tree, leaves, front, depth + 1);
    return join(tree, first, build(tree, leaves + front, count - front, depth + 1), P2_NO_NODE,
                (int32_t)count * LIFE_PER_LEAF);
}

static void rebuild(struct p2_dynamic_tree *tree, uint32_t top)
{
    const uint32_t parent = tree->nodes.at[top].parent;
    uint32_t *link = link_to(tree, top);
    *link = build(tree, tree->gathered.at, gather_leaves(tree, top), 0);
    tree->nodes.at[*link].parent = parent;
}

/* Returns how many leaves have moved. A branch that this pass wears out stays dirty for the next,
 * which thus rebuilds only the highest of them. */
static int32_t refit_subtree(struct p2_dynamic_tree *tree, uint32_t top)
{
    struct p2_dynamic_node *node = &tree->nodes.at[top];
    struct p2_branch *branch = &node->branch;
    if (node->is_leaf || !node->dirty) {
        const bool moved = node->dirty;
        node->dirty = false;
        return moved;
    }
    if (branch->life < 0) {
        rebuild(tree, top);
        return 0;
    }
    const int32_t moved =
        refit_subtree(tree, branch->children[0]) + refit_subtree(tree, branch->children[1]);
    fit_to_children(tree->nodes.at, node);
    branch->life = node->cost > branch->max_load * perimeter(node->box) ? -1 : branch->life - moved;
    node->dirty |= branch->life < 0;
    return moved;
}

void p2_dynamic_tree_refit(struct p2_dynamic_tree *tree)
{
    while (tree->root != P2_NO_NODE && tree->nodes.at[tree->root].dirty)
        refit_subtree(tree, tree->root);
}

void p2_dynamic_tree_free(struct p2_dynamic_tree *tree)
{
    P2_FREE(tree->nodes);
    P2_FREE(tree->gathered);
    tree->root = tree->free_node = P2_NO_NODE;
}
