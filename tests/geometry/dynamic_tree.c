/* The dynamic tree stays whole, shallow and nearly as good as a new one, whatever its history. */
#include "geometry/dynamic_tree.h"
#include "support/check.h"
#include "support/random.h"

#include <string.h>

enum { COUNT = 2000 };

static struct p2_dynamic_tree tree;
static uint32_t leaves[COUNT];
static vec places[COUNT];

static uint32_t insert(struct p2_dynamic_tree *into, uint32_t i, double radius)
{
    const uint32_t leaf = p2_dynamic_tree_insert(
        into, p2_segment_aabb(places[i], places[i], radius), (struct p2_leaf){i, 0, P2_NO_NODE});
    CHECK(leaf != P2_NO_NODE);
    return leaf;
}

/* Counts the leaves of a subtree, and checks that each branch fits its children exactly. */
static size_t check_subtree(uint32_t top, int depth)
{
    const struct p2_dynamic_node *nodes = tree.nodes.at, *node = &nodes[top];
    CHECK(!node->dirty);
    CHECK_AT_MOST(depth, 32);
    if (node->is_leaf) {
        CHECK(leaves[node->leaf.owner] == top);
        return 1;
    }
    const uint32_t a = node->branch.children[0], b = node->branch.children[1];
    const struct p2_aabb both = p2_aabb_union(nodes[a].box, nodes[b].box);
    CHECK(nodes[a].parent == top && nodes[b].parent == top);
    CHECK(memcmp(&both, &node->box, sizeof both) == 0);
    return check_subtree(a, depth + 1) + check_subtree(b, depth + 1);
}

static void check_against_a_new_tree(void)
{
    struct p2_dynamic_tree fresh = {0};
    for (uint32_t i = 0; i < COUNT; i++)
        insert(&fresh, i, 0.5);
    p2_dynamic_tree_refit(&fresh);
    CHECK_EQUAL(check_subtree(tree.root, 0), COUNT);
    CHECK_AT_MOST(tree.nodes.at[tree.root].cost, 2 * fresh.nodes.at[fresh.root].cost);
    p2_dynamic_tree_free(&fresh);
}

TEST(a_dynamic_tree_stays_shallow_as_leaves_come_in_a_row_or_at_one_point_and_go)
{
    for (int pitch = 0; pitch < 2; pitch++) {
        for (uint32_t i = 0; i < 3 * COUNT; i++) {
            if (i >= COUNT)
                p2_dynamic_tree_remove(&tree, leaves[i % COUNT]);
            places[i % COUNT] = (vec){pitch * (double)i, 0};
            leaves[i % COUNT] = insert(&tree, i % COUNT, 0);
            p2_dynamic_tree_refit(&tree);
            CHECK_EQUAL(check_subtree(tree.root, 0), i < COUNT ? i + 1 : COUNT);
        }
        CHECK_AT_MOST(tree.nodes.count, 2 * COUNT);
        p2_dynamic_tree_free(&tree);
    }
}

/* Leaves that start at one point give a tree of no use, which must be renewed in time. */
TEST(a_dynamic_tree_stays_near_the_cost_of_a_new_one_as_its_leaves_scatter_and_mingle)
{
    struct random random = {1};
    for (uint32_t i = 0; i < COUNT; i++)
        leaves[i] = insert(&tree, i, 0.5);
    p2_dynamic_tree_refit(&tree);
    for (int tick = 0; tick < 400; tick++) {
        for (uint32_t i = 0; i < COUNT; i++) {
            places[i].x += random_between(&random, -2, 2);
            places[i].y += random_between(&random, -2, 2);
            p2_dynamic_tree_move(&tree, leaves[i], p2_segment_aabb(places[i], places[i], 0.5));
        }
        p2_dynamic_tree_refit(&tree);
        if (tick > 70)
            check_against_a_new_tree();
    }
    p2_dynamic_tree_free(&tree);
}
