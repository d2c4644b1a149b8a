/* Bodies that several joints hold on one point, or in one piece. */
#include "support/check.h"
#include "support/watch.h"

#include <math.h>

#define WORLD "world 20 20 gravity=0,-9.81\n"

/* Two bars of 1 kg rise 4 m over 3 m to an apex, from which a third holds a weight. */
#define ROOF                                                                                       \
    WORLD "segment 7 10 10 14 mass=1 name=west\nsegment 13 10 10 14 mass=1 name=east\n"            \
          "segment 10 14 10 12 mass=1 name=hanger\nball 10 12 radius=0.3 mass=20 name=weight\n"    \
          "ball 10 14 radius=0.2 mass=1 name=cap\nhinge west 7 10 name=foot\nhinge east 13 10\n"   \
          "hinge weight hanger 10 12\n"

TEST(a_truss_bears_the_forces_of_statics_however_its_apex_is_hinged)
{
    static const char *const apexes[] = {
        "hinge east west 10 14\nhinge hanger west 10 14\nhinge cap west 10 14",
        "hinge west hanger 10 14\nhinge hanger cap 10 14\nhinge cap east 10 14"};
    for (size_t i = 0; i < sizeof apexes / sizeof *apexes; i++) {
        phys2d_level *level = scene(ROOF "%s", apexes[i]);
        run_uncrossed(level, 3);
        const double up = (22.0 / 2 + 1) * G, across = (22.0 / 2 + 0.5) * G * 3 / 4;
        CHECK_NEAR(scene_motion(level, "foot").tension, hypot(up, across), 0.01);
        CHECK_EQUAL(scene_stats(level).awake, 0);
        CHECK_EQUAL(scene_stats(level).overlap, 0);
        CHECK_EQUAL(scene_counters(level).impact_zones, 0);
    }
}

TEST(rods_on_one_pin_swing_past_each_other)
{
    static const char *const pins[] = {"hinge a 10 10\nhinge b 10 10",
                                       "hinge a 10 10\nhinge b post 10 10",
                                       "hinge a post 10 10\nhinge b a 10 10"};
    for (size_t i = 0; i < sizeof pins / sizeof *pins; i++) {
        phys2d_level *level = scene(WORLD "segment 10 10 12 10 mass=1 name=a\n"
                                          "segment 10 10 8 10 mass=3 name=b\n%s%s",
                                    i ? "ball 10 10 radius=0.3 fixed name=post\n" : "", pins[i]);
        double fastest = 0;
        for (int tick = 0; tick < 60; tick++) {
            scene_run(level, TICK);
            fastest = fmax(fastest, scene_motion(level, "b").spin);
            CHECK_NEAR(scene_motion(level, "a").angle, -scene_motion(level, "b").angle, 1e-4);
        }
        CHECK_NEAR(fastest, sqrt(3 * G / 2), 0.02);
        CHECK_AT_LEAST(scene_motion(level, "b").angle, 0.6 * M_PI);
    }
}

TEST(limbs_that_start_clear_of_their_pin_still_hit_each_other)
{
    phys2d_level *level = scene(WORLD "segment 10.5 10 12 10 mass=1 radius=0.05 bounce=0 name=a\n"
                                      "segment 9.5 10 8 10 mass=1 radius=0.05 bounce=0 name=b\n"
                                      "hinge a 10 10\nhinge b 10 10");
    run_uncrossed(level, 3);
    CHECK_NEAR(scene_motion(level, "b").angle, acos(0.05 / 0.5), 0.01);
}

TEST(overlapping_parts_that_are_welded_in_a_row_fly_as_one)
{
    phys2d_level *level = scene(
        WORLD "segment 8 15 12 15 mass=1 name=a\nsegment 10 13 10 17 mass=1 name=b\n"
              "ball 10.2 15 mass=1 name=c\npolygon 9 14 11.5 14 11.5 16 9 16 filled mass=1 name=d\n"
              "weld a b\nweld b c\nweld a d");
    run_uncrossed(level, 1);
    CHECK_NEAR(scene_motion(level, "c").position.x, 10.2, 1e-6);
    CHECK_NEAR(scene_motion(level, "c").position.y, 15 - G / 2, 1e-4);
    CHECK_NEAR(scene_motion(level, "c").spin, 0, 1e-6);
}

TEST(balls_that_one_pin_held_part_once_a_hinge_is_removed)
{
    phys2d_level *level =
        scene("world 20 20 gravity=0,0\nsegment 10 10 10 7 mass=1 hits=none name=rod\n"
              "ball 9.8 10 name=a\nball 10.2 10 name=b\n"
              "hinge a rod 10 10\nhinge b rod 10 10 name=last");
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "b").position.x, 10.2, 1e-9);
    CHECK_OK(phys2d_body_remove(phys2d_level_world(level), scene_id(level, "last")));
    CHECK_AT_LEAST(scene_stats(level).overlap, 1);
    scene_run(level, 2);
    CHECK_AT_MOST(scene_stats(level).overlap, 0.01);
}

TEST(a_bob_that_is_welded_over_an_elbow_does_not_hit_the_forearm)
{
    static const char *const elbows[] = {"hinge a b 7 5", "hinge bob b 7 5"};
    for (size_t i = 0; i < sizeof elbows / sizeof *elbows; i++) {
        phys2d_level *level =
            scene(WORLD "segment 5 5 7 5 mass=1 name=a\nsegment 7 5 9 5 mass=1 name=b\n"
                        "ball 7 5 radius=0.3 name=bob\nhinge a 5 5\nweld a bob\n%s",
                  elbows[i]);
        const double energy = scene_stats(level).energy;
        scene_run(level, 10);
        CHECK_NEAR(scene_stats(level).energy, energy, 0.01);
    }
}

TEST(crossed_rods_part_gradually_once_their_hinge_is_removed)
{
    phys2d_level *level = scene("world 20 20 gravity=0,0\nsegment 9 9 11 11 mass=1 name=a\n"
                                "segment 9 11 11 9 mass=1 velocity=0.01,0 name=b\nweld a\nhinge a "
                                "b 10 10 name=pin\nat 0.1 remove pin");
    for (int tick = 0; tick < 60; tick++) {
        const phys2d_vec from = scene_motion(level, "b").position;
        scene_run(level, TICK);
        const phys2d_vec to = scene_motion(level, "b").position;
        CHECK_AT_MOST(hypot(to.x - from.x, to.y - from.y), 0.3 * sqrt(2));
    }
    CHECK_EQUAL(scene_stats(level).crossings, 0);
}

TEST(a_chair_of_welds_that_can_snap_stands_still)
{
    phys2d_level *level = scene(WORLD "default segment mass=1\ndefault weld strength=1000\n"
                                      "segment 4 0.05 4 2 name=a\nsegment 6 0.05 6 2 name=b\n"
                                      "segment 4 2 6 2 name=seat\nsegment 4 2 4 4 name=back\n"
                                      "weld a seat\nweld b seat\nweld back seat");
    CHECK_EQUAL(run_counting(level, 5, PHYS2D_SNAP), 0);
    CHECK_NEAR(scene_motion(level, "seat").position.x, 5, 1e-3);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

TEST(the_bricks_of_a_welded_wall_hit_each_other_as_soon_as_it_breaks)
{
    struct text text = {0};
    say(&text, WORLD "default polygon filled mass=1 radius=0.01 bounce=0.1\n"
                     "default weld strength=300\nball 3 2.3 mass=20 velocity=30,0");
    for (int i = 0; i < 18; i++) {
        const int column = i / 6, row = i % 6;
        say(&text, "polygon 8 0.01 8.5 0.01 8.5 0.51 8 0.51 shift=%g,%g name=b%d", 0.52 * column,
            0.52 * row, i);
        if (column > 0)
            say(&text, "weld b%d b%d", i, i - 6);
        if (row > 0)
            say(&text, "weld b%d b%d", i, i - 1);
    }
    phys2d_level *level = scene("%s", text.letters);
    run_uncrossed(level, 0.5);
    CHECK_AT_LEAST(scene_motion(level, "b4").position.x, 10);
}

TEST(a_second_hinge_that_is_added_at_the_same_point_changes_nothing)
{
    static const char pendulum[] = WORLD "ball 4 5 name=b\nhinge b 6 5\n%s";
    phys2d_level *once = scene(pendulum, ""), *twice = scene(pendulum, "at 0.5 hinge b 6 5");
    scene_run(once, 3);
    scene_run(twice, 3);
    CHECK_NEAR(scene_motion(twice, "b").angle, scene_motion(once, "b").angle, 1e-3);
}
