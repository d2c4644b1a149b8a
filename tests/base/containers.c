/* The heap, the sort and union-find, against brute force. */
#include "base/heap.h"
#include "base/union_find.h"
#include "support/check.h"
#include "support/random.h"

enum { ITEMS = 300 };

struct item {
    uint32_t key, id;
};

static bool has_less_key(const void *a, const void *b)
{
    return ((const struct item *)a)->key < ((const struct item *)b)->key;
}

TEST(a_heap_gives_each_item_once_and_always_a_least_one)
{
    struct random random = {1};
    P2_ARRAY(struct item) heap = {0};
    for (int round = 0; round < 50; round++) {
        uint32_t keys[ITEMS], added = 0; /* by id; P2_NONE once it has left */
        for (uint32_t taken = 0; taken < ITEMS;) {
            if (added < ITEMS && (added == taken || random_below(&random, 50) <= (size_t)round)) {
                struct item item = {(uint32_t)random_below(&random, 40), added};
                keys[added++] = item.key;
                CHECK(P2_HEAP_PUSH(heap, item, has_less_key));
                continue;
            }
            CHECK(heap.at && heap.count == added - taken);
            struct item first = heap.at[0];
            P2_HEAP_POP(heap, has_less_key);
            CHECK(first.id < added && keys[first.id] == first.key);
            for (uint32_t i = 0; i < added; i++)
                CHECK(keys[i] >= first.key);
            keys[first.id] = P2_NONE;
            taken++;
        }
        CHECK_EQUAL(heap.count, 0);
    }
    P2_FREE(heap);
}

static int by_key(const void *a, const void *b, const void *context)
{
    (void)context;
    return has_less_key(b, a) - has_less_key(a, b);
}

TEST(a_sort_orders_the_items_and_loses_none)
{
    struct random random = {1};
    for (uint32_t count = 0; count < ITEMS; count++) {
        struct item items[ITEMS];
        bool seen[ITEMS] = {0};
        for (uint32_t i = 0; i < count; i++) {
            uint32_t organ_pipe = i < count / 2 ? i : count - i;
            items[i] =
                (struct item){count % 2 ? organ_pipe : (uint32_t)random_below(&random, 50), i};
        }
        p2_sort(items, count, sizeof *items, by_key, NULL);
        for (uint32_t i = 0; i < count; i++) {
            CHECK(!seen[items[i].id] && (i == 0 || items[i - 1].key <= items[i].key));
            seen[items[i].id] = true;
        }
    }
}

TEST(the_root_of_a_set_is_its_least_member)
{
    struct random random = {1};
    p2_indices parents = {0};
    uint32_t least[ITEMS];
    CHECK(p2_union_find_reset(&parents, ITEMS));
    for (uint32_t i = 0; i < ITEMS; i++)
        least[i] = i;
    for (int round = 0; round < ITEMS; round++) {
        uint32_t a = (uint32_t)random_below(&random, ITEMS);
        uint32_t b = (uint32_t)random_below(&random, ITEMS);
        p2_union(&parents, a, b);
        uint32_t of_a = least[a], of_b = least[b];
        for (uint32_t i = 0; i < ITEMS; i++) {
            if (least[i] == of_a || least[i] == of_b)
                least[i] = of_a < of_b ? of_a : of_b;
            if (round % 10 == 9)
                CHECK_EQUAL(p2_find_root(&parents, i), least[i]);
        }
    }
    P2_FREE(parents);
}

/* The odd rounds are stars about the greatest index, which shrink by one edge at a time. */
TEST(uniting_many_edges_at_once_gives_the_sets_of_uniting_each)
{
    struct random random = {1};
    p2_indices each = {0}, at_once = {0};
    for (size_t round = 0; round < 60; round++) {
        struct p2_ends edges[3 * ITEMS];
        const size_t count = round * P2_COUNT(edges) / 60;
        CHECK(p2_union_find_reset(&each, ITEMS) && p2_union_find_reset(&at_once, ITEMS));
        for (size_t i = 0; i < count; i++) {
            edges[i] = round % 2 ? p2_ends_of((uint32_t)i / 3, ITEMS - 1)
                                 : p2_ends_of((uint32_t)random_below(&random, ITEMS),
                                              (uint32_t)random_below(&random, ITEMS));
            p2_union(&each, edges[i].lesser, edges[i].greater);
        }
        struct p2_ends *rest = edges;
        for (size_t i = 0; i < count; i++)
            rest = p2_hook(at_once.at, edges[i], rest);
        p2_union_rest(&at_once, 0, ITEMS, edges, (size_t)(rest - edges));
        for (uint32_t i = 0; i < ITEMS; i++)
            CHECK_EQUAL(p2_find_root(&at_once, i), p2_find_root(&each, i));
    }
    P2_FREE(each);
    P2_FREE(at_once);
}
