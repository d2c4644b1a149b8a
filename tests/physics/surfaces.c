/* Inertia, layers, belts and bumpers. */
#include "support/probe.h"

#define GROUND "world 100 10 gravity=0,-9.81\n"
#define CRATE "polygon 4.5 2.05 5.5 2.05 5.5 3.05 4.5 3.05 mass=1 friction=0.5 bounce=0 name=a\n"

TEST(a_ball_rolls_down_a_slope_at_the_pull_over_one_plus_its_inertia)
{
    static const double inertias[] = {0.4, 0.5, 1};
    for (size_t i = 0; i < sizeof inertias / sizeof *inertias; i++) {
        phys2d_level *level =
            scene("world 99 9 gravity=3,-9\nball 5 0.5 friction=1 inertia=%g name=a", inertias[i]);
        double energy = scene_stats(level).energy;
        CHECK_NEAR(motion_after(level, 2, "a").velocity.x, 2 * 3 / (1 + inertias[i]), 1e-3);
        CHECK_NEAR(scene_motion(level, "a").inertia, inertias[i] / 4, 1e-15);
        CHECK_NEAR(scene_stats(level).energy, energy, 1e-2);
    }
}

TEST(two_bodies_meet_only_if_each_hits_the_others_layer)
{
    static const char *const others[] = {
        "ball 5 5 mass=1e12",        "ball 5 5 fixed",
        "segment 5 0 5 9",           "segment 5 0 5 9 velocity=1e-9,0",
        "segment 5 1 5 9 mass=1e12", "ball 5 0 fixed name=p\nball 5 9 fixed name=q\nlink p q"};
    static const struct {
        const char *own, *other;
        bool meets;
    } cases[] = {{"", "layer=32", true},         {"hits=1", "layer=2", false},
                 {"layer=2", "hits=1,3", false}, {"layer=3 hits=2", "layer=2 hits=1,3", true},
                 {"hits=none", "", false},       {"", "hits=none", false}};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
            phys2d_level *level = scene(SPACE ELASTIC "ball 2 5 velocity=4,0 name=a %s\n%s %s",
                                        cases[k].own, others[i], cases[k].other);
            CHECK_NEAR(motion_after(level, 1.5, "a").velocity.x, cases[k].meets ? -4 : 4, 1e-3);
        }
    }
}

TEST(two_piles_in_layers_that_do_not_meet_settle_in_one_place)
{
    phys2d_level *level = scene("world 1.01 9 gravity=0,-9.81\n"
                                "grid 0.505 0.5 1 4 bounce=0 layer=2 hits=1,2 name=a\n"
                                "grid 0.505 0.7 1 4 bounce=0 layer=3 hits=1,3 name=b");
    scene_run(level, 3);
    CHECK_NEAR(motion_in_grid(level, "a", 3).position.y, 3.5, 0.01);
    CHECK_NEAR(motion_in_grid(level, "b", 3).position.y, 3.5, 0.01);
    CHECK_AT_MOST(scene_stats(level).overlap, 0.01);
}

TEST(a_sensor_and_a_sink_ignore_the_layers_that_they_do_not_hit)
{
    phys2d_level *level =
        scene(SPACE "segment 5 0 5 9 sensor hits=2\nsegment 7 0 7 9 sink hits=2\n"
                    "ball 2 2 velocity=4,0 name=a\nball 2 6 velocity=4,0 layer=2");
    CHECK_EQUAL(run_counting(level, 2, PHYS2D_ENTER), 2);
    CHECK_EQUAL(phys2d_body_count(phys2d_level_world(level)), 3);
    CHECK_NEAR(scene_motion(level, "a").position.x, 10, 1e-9);
}

TEST(a_sleeper_falls_when_its_shelf_ceases_to_hit_it)
{
    phys2d_level *level = scene(GROUND "segment 1 8 9 8 name=shelf\nball 5 8.5 name=a\n"
                                       "at 3 set shelf hits=none");
    CHECK(!motion_after(level, 3, "a").awake);
    CHECK_NEAR(motion_after(level, 1, "a").position.y, 8.5 - G / 2, 1e-6);
}

TEST(a_crate_slips_on_a_belt_until_friction_has_brought_it_up_to_speed)
{
    phys2d_level *level = scene(GROUND CRATE "segment 1 2 99 2 belt=3");
    CHECK_NEAR(motion_after(level, 0.5, "a").velocity.x, 0.5 * G * 0.5, 1e-3);
    CHECK_NEAR(motion_after(level, 2.5, "a").position.x, 5 + 9 - 9 / G, 1e-3);
    CHECK_VEC(scene_motion(level, "a").velocity, 3, 0, 1e-4);
}

TEST(a_sharp_crate_that_is_laid_with_its_skin_in_a_belt_takes_no_fall_back)
{
    for (int i = 0; i < 8; i++) {
        phys2d_level *level = scene("world 20 9 gravity=0,-9.81\nsegment 1 1 15 1 belt=2\n"
                                    "polygon 1.5 1 2.5 1 2.5 1.5 1.5 1.5 shift=0,%g filled mass=1 "
                                    "bounce=0 friction=0.5 name=a",
                                    4e-5 * i);
        CHECK_NEAR(motion_after(level, 3, "a").position.x, 2 + 6 - 4 / G, 2e-3);
        CHECK_EQUAL(scene_counters(level).impact_zones, 0);
    }
}

TEST(a_belt_runs_from_its_first_point_and_adds_to_the_speed_of_its_motor)
{
    phys2d_level *level = scene(GROUND CRATE "segment 99 2 1 2 belt=1 velocity=3,0 name=belt\n"
                                             "at 2 set belt belt=-1");
    CHECK_NEAR(motion_after(level, 2, "a").velocity.x, 2, 1e-4);
    CHECK_NEAR(motion_after(level, 2, "a").velocity.x, 4, 1e-4);
}

TEST(a_rough_ball_that_bounces_on_a_belt_leaves_with_a_third_of_its_speed)
{
    phys2d_level *level =
        scene(SPACE "segment 1 2 99 2 belt=3\nball 5 4 velocity=0,-4 friction=1 bounce=1 name=a");
    CHECK_VEC(motion_after(level, 1, "a").velocity, 1, 4, 1e-9);
}

TEST(a_bumper_adds_its_boost_to_the_rebound_of_any_body)
{
    static const char *const bumpers[] = {"ball 6 5 fixed", "segment 6 0 6 9"};
    static const char *const bodies[] = {"ball 2 5", "polygon 1 4 2 4 2 6 1 6 mass=7"};
    for (size_t i = 0; i < 4; i++) {
        phys2d_level *level = scene(SPACE "%s bounce=1 boost=5\n%s velocity=4,0 bounce=0.5 name=a",
                                    bumpers[i % 2], bodies[i / 2]);
        CHECK_VEC(motion_after(level, 1.5, "a").velocity, -(0.5 * 4 + 5), 0, 1e-6);
    }
}

TEST(a_ball_that_is_laid_on_a_bumper_stays_at_rest)
{
    phys2d_level *level = scene(GROUND "segment 1 2 9 2 boost=5\nball 5 2.5 name=a");
    CHECK_VEC(motion_after(level, 2, "a").position, 5, 2.5, 1e-4);
}

TEST(a_ball_between_two_bumpers_reaches_the_speed_at_which_its_loss_equals_the_boost)
{
    phys2d_level *level = scene(SPACE "chain 1 1 1 9 4 9 4 1 boost=5\n"
                                      "ball 2 5 velocity=1,0 bounce=0.5 name=a");
    CHECK_NEAR(speed_of(motion_after(level, 15, "a")), 5 / (1 - 0.5), 1e-6);
}
