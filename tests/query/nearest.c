/* What is at or near a point. */
#include "support/allocations.h"
#include "support/check.h"
#include "support/random.h"
#include "support/watch.h"

#include <math.h>

static const char *nearest(double x, double y, double reach, unsigned which, double *distance)
{
    static const phys2d_world *world;
    if (!world)
        world = phys2d_level_world(scene("world 20 20\n"
                                         "ball 5 5 radius=3 sensor name=zone\n"
                                         "ball 5 6 radius=1 name=cue\n"
                                         "polygon 10 10 18 10 18 18 10 18 radius=0.5 name=pen\n"));
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    phys2d_id id = phys2d_body_nearest(world, (phys2d_vec){x, y}, reach, which, distance);
    return phys2d_body_get(world, id, &body) == PHYS2D_OK ? body.name : "nothing";
}

TEST(of_the_bodies_at_a_point_the_smallest_is_found)
{
    CHECK_TEXT(nearest(5, 6.5, 0, PHYS2D_FIND_ANY, NULL), "cue");
    CHECK_TEXT(nearest(5, 3, 0, PHYS2D_FIND_ANY, NULL), "zone");
    CHECK_TEXT(nearest(14, 14, 0, PHYS2D_FIND_ANY, NULL), "nothing");
    CHECK_TEXT(nearest(NAN, 6, INFINITY, PHYS2D_FIND_ANY, NULL), "nothing");
}

TEST(the_nearest_body_is_measured_to_its_surface_within_reach)
{
    double distance = 0;
    CHECK_TEXT(nearest(12, 14, 1.5, PHYS2D_FIND_ANY, &distance), "pen");
    CHECK_EQUAL(distance, 1.5);
    CHECK_TEXT(nearest(12, 14, 1.4, PHYS2D_FIND_ANY, NULL), "nothing");
}

TEST(only_the_kinds_asked_for_are_found)
{
    CHECK_TEXT(nearest(5, 3, INFINITY, PHYS2D_FIND_WALLS, NULL), "bottom");
    CHECK_TEXT(nearest(5, 3, INFINITY, PHYS2D_FIND_OUTLINES, NULL), "pen");
    CHECK_TEXT(nearest(5, 3, INFINITY, PHYS2D_FIND_ANY | PHYS2D_FIND_MOVABLE, NULL), "cue");
    CHECK_TEXT(nearest(5, 3, INFINITY, PHYS2D_FIND_LINKS, NULL), "nothing");
}

/* Whole-number places make many ties. A filled sensor holds other bodies. */
static phys2d_level *lattice(struct random *random)
{
    static const char *const shapes[] = {"segment 0 0 2 0", "chain 0 0 1 1 2 0 radius=0.25",
                                         "polygon 0 0 4 0 2 1 0 4 filled sensor",
                                         "polygon 0 0 1 0 1 1 0 1 radius=0.5"};
    struct text text = {0};
    for (size_t i = 0; i < 100; i++) {
        size_t x = 1 + random_below(random, 24), y = 1 + random_below(random, 24);
        if (i % 2)
            say(&text, "ball %zu %zu name=b%zu velocity=1,%zu", x, y, i, i % 3);
        else
            say(&text, "%s shift=%zu,%zu", shapes[i / 2 % 4], x, y);
    }
    return scene("world 30 30\n%s\nlink b1 b3 ghost\nhinge b5 3 3", text.letters);
}

/* A new copy of a world has no tree, so its first search looks at every body. */
static void check_against_every_body(const phys2d_world *world, struct random *random)
{
    static const double reaches[] = {0, 0.5, 3, INFINITY};
    phys2d_vec point = {(double)random_below(random, 72) / 2 - 3,
                        (double)random_below(random, 72) / 2 - 3};
    double reach = reaches[random_below(random, 4)], distance = -1, right = -1;
    unsigned which = (unsigned)random_below(random, 64);
    phys2d_world *copy;
    CHECK_OK(phys2d_world_copy(world, &copy));
    phys2d_id id = phys2d_body_nearest(copy, point, reach, which, &right);
    phys2d_world_destroy(copy);
    CHECK(phys2d_body_nearest(world, point, reach, which, &distance).bits == id.bits);
    CHECK_EQUAL(distance, right);
}

TEST(the_tree_finds_the_same_nearest_body_as_a_look_at_every_one)
{
    struct random random = {1};
    phys2d_level *level = lattice(&random);
    phys2d_world *world = phys2d_level_world(level);
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < 2000; i++)
            check_against_every_body(world, &random);
        if (round == 0)
            CHECK_OK(phys2d_body_remove(world, scene_id(level, "b7")));
        else if (round == 1)
            CHECK_OK(phys2d_level_act(level, "ball 15 15 radius=2 sensor", NULL, NULL, NULL));
        else
            scene_run(level, 0.2);
    }
}

static void search_often(const phys2d_level *level, int times)
{
    for (int i = 0; i < times; i++)
        CHECK(phys2d_body_nearest(phys2d_level_world(level), (phys2d_vec){4, 4}, 9, PHYS2D_FIND_ANY,
                                  NULL)
                  .bits == scene_id(level, "cue").bits);
}

TEST(only_many_searches_for_the_nearest_body_build_a_tree_and_none_needs_memory)
{
    for (long failing = 0;; failing++) {
        phys2d_level *level = scene("world 20 20\nball 5 5 name=cue velocity=0.1,0");
        for (int tick = 0; tick < 40; tick++) {
            CHECK_OK(phys2d_level_step(level));
            long before = allocations_made();
            search_often(level, 2);
            CHECK_EQUAL(allocations_made(), before);
        }
        allocations_fail_after(failing);
        search_often(level, 100);
        if (!allocations_did_fail()) {
            CHECK_AT_LEAST(failing, 1);
            return;
        }
    }
}
