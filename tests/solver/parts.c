/* The phases of a tick that are cut into parts, against plain passes over all the bodies. */
#include "step/scratch.h"
#include "support/check.h"
#include "support/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Enough bodies for four parts. The boxes and the rope come last in the order of shapes but lie at
 * the bottom, so many pairs and contacts cross from one part to another. The loose balls beside the
 * pile come between its bodies. */
static phys2d_level *mixed_pile(int threads)
{
    static char boxes[100 * 100];
    size_t length = 0;
    for (int i = 0; i < 100; i++)
        length += (size_t)snprintf(
            boxes + length, sizeof boxes - length,
            "polygon %d.1 0.1 %d.9 0.1 %d.9 0.9 %d.1 0.9 radius=0.1 mass=2\n", i, i, i, i);
    phys2d_level *level = scene("world 120 90 gravity=0,-9.81 sleep=off\n%s"
                                "segment 100.1 0 100.1 90 radius=0.1\n"
                                "grid 0.5 1.5 100 78 pitch=1 scatter=0.01 bounce=0\n"
                                "grid 110 0.5 1 78 pitch=1 bounce=0\n"
                                "rope 10 79.2 30 79.2 radius=0.2 pin=none\n",
                                boxes);
    CHECK_OK(phys2d_world_set_threads(phys2d_level_world(level), threads));
    scene_run(level, 0.2);
    return level;
}

static void check_sorted(const struct p2_broad_phase *broad)
{
    const p2_shape_pairs pairs = broad->pairs;
    for (size_t i = 1; i < pairs.count; i++)
        CHECK(pairs.at[i - 1].a < pairs.at[i].a ||
              (pairs.at[i - 1].a == pairs.at[i].a && pairs.at[i - 1].b < pairs.at[i].b));
    for (uint32_t shape = 0, at = 0; shape <= broad->shapes->count; shape++) {
        while (at < pairs.count && pairs.at[at].a < shape)
            at++;
        CHECK_EQUAL(broad->pair_starts.at[shape], at);
    }
}

static void check_islands(const struct p2_scratch *scratch)
{
    const struct p2_bodies *bodies = &scratch->bodies;
    const struct p2_islands *islands = &scratch->solver.islands;
    const uint32_t *island_of = islands->island_of.at;
    struct p2_island *sums = calloc(islands->all.count, sizeof *sums);
    p2_indices parents = {0};
    CHECK(sums && p2_union_find_reset(&parents, bodies->ground));
    for (size_t i = 0; i < scratch->contacts.contacts.count; i++) {
        const uint32_t *both = scratch->contacts.contacts.at[i].bodies;
        p2_union(&parents, both[0], both[1]);
        sums[island_of[both[0]]].work++;
    }
    for (size_t i = 0; i < bodies->links.count; i++) {
        p2_union(&parents, bodies->links.at[i].a, bodies->links.at[i].b);
        sums[island_of[bodies->links.at[i].a]].work++;
    }
    size_t roots = 0;
    for (uint32_t body = 0; body < bodies->ground; body++) {
        const uint32_t root = p2_find_root(&parents, body);
        CHECK_EQUAL(island_of[body], island_of[root]);
        if (island_of[body] == P2_NONE)
            continue;
        struct p2_island *own = &sums[island_of[body]];
        roots += root == body;
        own->size++;
        own->linked += (p2_flags_of(bodies, body) & P2_LINKED) != 0;
        own->force += 9.81 / p2_properties_of(bodies, body).inverse_mass;
    }
    CHECK_EQUAL(islands->all.count, roots);
    CHECK_AT_LEAST(roots, 2);
    for (size_t i = 0; i < roots; i++) {
        CHECK_EQUAL(islands->all.at[i].size, sums[i].size);
        CHECK_EQUAL(islands->all.at[i].work, sums[i].work);
        CHECK_EQUAL(islands->all.at[i].linked, sums[i].linked);
        CHECK_NEAR(islands->all.at[i].force, sums[i].force, 1e-6 * sums[i].force);
    }
    CHECK_AT_LEAST(islands->all.at[island_of[bodies->ground - 1]].size, 7900);
    CHECK_AT_LEAST(islands->all.at[island_of[bodies->ground - 1]].linked, 2);
    P2_FREE(parents);
    free(sums);
}

TEST(any_number_of_threads_finds_the_same_sorted_pairs_and_the_true_islands)
{
    const phys2d_world *alone = phys2d_level_world(mixed_pile(1));
    const p2_shape_pairs pairs = alone->scratch->broad.pairs;
    check_sorted(&alone->scratch->broad);
    check_islands(alone->scratch);
    for (int threads = 2; threads <= 4; threads++) {
        const phys2d_world *world = phys2d_level_world(mixed_pile(threads));
        CHECK_EQUAL(world->scratch->broad.sorter_count, threads);
        CHECK_EQUAL(world->scratch->broad.pairs.count, pairs.count);
        CHECK(memcmp(world->scratch->broad.pairs.at, pairs.at, pairs.count * sizeof *pairs.at) ==
              0);
        check_sorted(&world->scratch->broad);
        check_islands(world->scratch);
        CHECK(phys2d_world_hash(world) == phys2d_world_hash(alone));
    }
}
