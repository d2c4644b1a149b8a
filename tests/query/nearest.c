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

/* A new copy of a world has no tree, and with no memory for one it looks at every body. */
static void check_against_every_body(const phys2d_world *world, struct random *random)
{
    static const double reaches[] = {0, 0.5, 3, INFINITY};
    phys2d_vec point = {(double)random_below(random, 72) / 2 - 3,
                        (double)random_below(random, 72) / 2 - 3};
    double reach = reaches[random_below(random, 4)], distance = -1, right = -1;
    unsigned which = (unsigned)random_below(random, 64);
    phys2d_world *copy;
    CHECK_OK(phys2d_world_copy(world, &copy));
    allocations_fail_after(0);
    phys2d_id id = phys2d_body_nearest(copy, point, reach, which, &right);
    CHECK(allocations_did_fail());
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
