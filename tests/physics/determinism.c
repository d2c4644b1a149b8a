/* The same level gives the same bits, however it is written and run. */
#include "solver/simd/kernels.h"
#include "support/probe.h"
#include "support/random.h"
#include "world/world.h"

#include <stdio.h>
#include <string.h>

enum { LINES = 80, LINE_SIZE = 120 };

#define STIRRED "world 24 14 gravity=0,-9.81\nsegment 8 2.5 12 2.5 spin=2\nball 16 1 fixed\n"

static uint64_t hash_after(phys2d_level *level, double seconds)
{
    scene_run(level, seconds);
    return phys2d_world_hash(phys2d_level_world(level));
}

static phys2d_level *stirred_grains(void)
{
    return scene(STIRRED "grid 1 5 30 6 radius=0.3 scatter=3 rolling=0.02\n"
                         "grid 1 10 21 3 radius=0.2 pitch=1 mass=0.2 scatter=9 bounce=1");
}

/* Thousands of grains at rest on each other, thousands more falling on them, and a paddle. */
static phys2d_level *crowd(void)
{
    return scene("world 100.2 90 gravity=0,-9.81\nsegment 40 55 60 55 spin=3\n"
                 "grid 0.6 0.5 100 40 pitch=1 scatter=0.3 bounce=0.3\n"
                 "grid 0.6 41 120 17 radius=0.3 pitch=0.8 scatter=9 rolling=0.02");
}

/* On a lattice, so that many impacts tie, and overlapping here and there. */
static void write_line(char *line, int index)
{
    int x = 2 + index % 10 * 2, y = 2 + index / 10;
    if (index % 13 == 0)
        snprintf(line, LINE_SIZE, "segment %d %d %d %d spin=%d", x - 1, y, x + 1, y, index % 2);
    else
        snprintf(line, LINE_SIZE, "ball %d %d radius=0.%d velocity=%d,0 mass=%d", x, y,
                 4 + index % 3, index % 2 ? 3 : -3, 1 + index % 4);
}

/* Seed 0 leaves the lines in order. */
static phys2d_level *shuffled(uint64_t seed)
{
    int order[LINES] = {0};
    struct random random = {seed};
    for (int i = 0; i < LINES; i++) {
        size_t place = seed ? random_below(&random, (size_t)i + 1) : (size_t)i;
        order[i] = order[place];
        order[place] = i;
    }
    struct text text = {0};
    for (int i = 0; i < LINES; i++) {
        char line[LINE_SIZE];
        write_line(line, order[i]);
        say(&text, "%s", line);
    }
    return scene(STIRRED "%s", text.letters);
}

TEST(the_order_of_the_body_lines_changes_no_bit)
{
    uint64_t first = hash_after(shuffled(0), 5);
    for (uint64_t seed = 1; seed <= 4; seed++)
        CHECK(hash_after(shuffled(seed), 5) == first);
}

TEST(a_world_copied_at_every_tick_goes_on_as_the_original_does)
{
    phys2d_level *level = stirred_grains();
    phys2d_world *copy = NULL;
    CHECK_OK(phys2d_world_copy(phys2d_level_world(level), &copy));
    for (int tick = 0; tick < 240; tick++) {
        phys2d_world *older = copy;
        CHECK_OK(phys2d_world_copy(older, &copy));
        phys2d_world_destroy(older);
        CHECK_OK(phys2d_world_step(copy));
        CHECK(phys2d_world_hash(copy) == hash_after(level, TICK));
    }
    phys2d_world_destroy(copy);
}

TEST(any_number_of_threads_gives_the_same_bits_and_events)
{
    enum { WORLDS = 3 };
    phys2d_level *levels[WORLDS];
    for (int i = 0; i < WORLDS; i++) {
        levels[i] = crowd();
        CHECK_OK(phys2d_world_set_threads(phys2d_level_world(levels[i]), 1 + i * i));
    }
    for (int tick = 0; tick < 36; tick++) {
        uint64_t alone = hash_after(levels[0], TICK);
        for (int i = 1; i < WORLDS; i++) {
            CHECK(hash_after(levels[i], TICK) == alone);
            CHECK_EQUAL(phys2d_event_count(phys2d_level_world(levels[i])),
                        phys2d_event_count(phys2d_level_world(levels[0])));
            phys2d_counters counts[] = {scene_counters(levels[0]), scene_counters(levels[i])};
            CHECK(memcmp(&counts[0], &counts[1], sizeof *counts) == 0);
        }
    }
}

TEST(the_plain_kernels_give_the_bits_of_the_widest_that_the_processor_has)
{
    if (p2_choose_chain_kernels(0) == p2_choose_chain_kernels(4))
        test_skip("this processor or build has only the plain kernels");
    phys2d_level *plain = stirred_grains();
    phys2d_level_world(plain)->widest_lanes = 4;
    CHECK(hash_after(plain, 6) == hash_after(stirred_grains(), 6));
    CHECK_AT_LEAST(scene_counters(plain).substeps, 1);
}

/* Hundreds of contacts of every kind, which is enough for 16 lanes: balls, rods and boxes lie on a
 * belt, an arc and a paddle, with a rope across them. */
static phys2d_level *mixed_heap(int widest_lanes)
{
    struct text text = {0};
    for (int i = 0; i < 240; i++) {
        const int x = 1 + i % 20, y = 3 + i / 20;
        if (i % 3 == 0)
            say(&text, "ball %d %d radius=0.4 rolling=0.02", x, y);
        else if (i % 3 == 1)
            say(&text, "segment %d.8 %d %d.2 %d radius=0.25 mass=1", x - 1, y, x, y);
        else
            say(&text, "polygon %d %d %d.5 %d %d.5 %d.5 %d %d.5 filled mass=1", x, y, x, y, x, y, x,
                y);
    }
    phys2d_level *level = scene("world 21 18 gravity=0,-9.81\nsegment 0.5 0.3 7 0.3 belt=1\n"
                                "segment 9 1.3 11 1.3 spin=1\narc 17 0 2\n"
                                "rope 2 16 19 16 links=20\n%s",
                                text.letters);
    phys2d_level_world(level)->widest_lanes = widest_lanes;
    return level;
}

TEST(a_mixed_heap_has_the_same_bits_in_4_8_and_16_lanes)
{
    const uint64_t plain = hash_after(mixed_heap(4), 3);
    CHECK(hash_after(mixed_heap(8), 3) == plain);
    CHECK(hash_after(mixed_heap(16), 3) == plain);
}
