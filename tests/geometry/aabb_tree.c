/* The AABB tree, against a test of every box. */
#include "geometry/aabb_tree.h"
#include "support/check.h"
#include "support/random.h"

enum { MAX_BOXES = 500, QUERIES = 200 };

typedef struct p2_aabb box_maker(struct random *random);

static struct p2_aabb scattered(struct random *random)
{
    double x = random_between(random, -50, 50), y = random_between(random, -50, 50);
    return p2_segment_aabb((vec){x, y}, (vec){x + random_between(random, -9, 9), y}, 0.5);
}

/* Many of these coincide, have no area, or only touch. */
static struct p2_aabb on_a_lattice(struct random *random)
{
    double x = (double)random_below(random, 4), y = (double)random_below(random, 4);
    return (struct p2_aabb){{x, y}, {x + (double)random_below(random, 2), y}};
}

/* Splitting these at the middle of their bounds peels off a few at a time, so the tree is deep. */
static struct p2_aabb exponential(struct random *random)
{
    double x = ldexp(1, -(int)random_below(random, 400));
    return (struct p2_aabb){{x, 0}, {3 * x, 0}};
}

static void check_query(const struct p2_tree *tree, const struct p2_aabb *boxes, uint32_t count,
                        struct p2_aabb query)
{
    int found[MAX_BOXES] = {0};
    for (uint32_t cursor = 0, i; (i = p2_tree_next(tree, query, &cursor)) != P2_NONE;) {
        CHECK(i < count);
        found[i]++;
    }
    for (uint32_t i = 0; i < count; i++) {
        bool apart = boxes[i].low.x > query.high.x || boxes[i].high.x < query.low.x ||
                     boxes[i].low.y > query.high.y || boxes[i].high.y < query.low.y;
        CHECK_EQUAL(found[i], !apart);
    }
}

static void check_trees_of(box_maker *make)
{
    static const uint32_t counts[] = {MAX_BOXES, 0, 1, 2, 3, 64};
    struct random random = {1};
    struct p2_tree tree = {0};
    for (size_t k = 0; k < P2_COUNT(counts); k++) {
        struct p2_aabb boxes[MAX_BOXES];
        p2_tree_clear(&tree);
        for (uint32_t i = 0; i < counts[k]; i++) {
            boxes[i] = make(&random);
            CHECK(p2_tree_add(&tree, boxes[i], i));
        }
        CHECK(p2_tree_build(&tree));
        for (int i = 0; i < QUERIES; i++)
            check_query(&tree, boxes, counts[k], make(&random));
    }
    p2_tree_free(&tree);
}

TEST(a_tree_finds_each_overlapping_box_once_and_no_other)
{
    check_trees_of(scattered);
}

TEST(a_tree_finds_boxes_that_coincide_or_only_touch)
{
    check_trees_of(on_a_lattice);
}

TEST(a_tree_finds_boxes_of_every_order_of_size)
{
    check_trees_of(exponential);
}
