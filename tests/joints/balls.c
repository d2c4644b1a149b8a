/* Loose balls obey the same laws beside a link or a free outline as anywhere else. Here they lie
 * on, or fly inside, a frame so heavy that it stands for the ground. */
#include "support/check.h"
#include "support/watch.h"

#include <math.h>

/* The frame's inner floor is at y = 1. */
static phys2d_level *framed(const char *world, const char *balls)
{
    return scene("world 42 22 sleep=off %s\n"
                 "polygon 1 0.5 41 0.5 41 21 1 21 radius=0.5 mass=1e12 name=frame\n%s",
                 world, balls);
}

TEST(an_elastic_ball_bouncing_on_a_free_outline_keeps_its_height)
{
    phys2d_level *level = framed("gravity=0,-9.81", "ball 20 3.5 bounce=1 name=a");
    scene_run(level, 10);
    phys2d_motion a = scene_motion(level, "a");
    CHECK_NEAR(a.position.y + pow(speed_of(a), 2) / (2 * G), 3.5, 1e-4);
}

TEST(a_lossy_ball_bounces_to_rest_on_a_free_outline)
{
    phys2d_level *level = framed("gravity=0,-9.81", "ball 20 3.5 name=a");
    scene_run(level, 8);
    CHECK_NEAR(scene_motion(level, "a").position.y, 1.5, 1e-3);
    CHECK_AT_MOST(top_speed(level), 1e-5);
}

TEST(a_ball_skidding_on_a_free_outline_rolls_on_at_two_thirds_of_its_speed)
{
    phys2d_level *level = framed("gravity=0,-9.81", "ball 3 1.5 velocity=6,0 name=a");
    scene_run(level, 2);
    CHECK_NEAR(scene_motion(level, "a").velocity.x, 4, 1e-4);
    CHECK_NEAR(scene_motion(level, "a").spin, -8, 1e-3);
}

TEST(rolling_resistance_stops_a_ball_on_a_free_outline)
{
    phys2d_level *level =
        framed("gravity=0,-9.81", "ball 3 1.5 velocity=3,0 spin=-6 rolling=0.1 name=a");
    scene_run(level, 6);
    CHECK_NEAR(scene_motion(level, "a").position.x, 3 + 9 / (2 * 0.1 * G * 2 / 3), 0.01);
    CHECK_AT_MOST(top_speed(level), 1e-5);
}

TEST(a_driven_ball_rolls_along_a_free_outline)
{
    phys2d_level *level = framed("gravity=0,-9.81", "ball 3 1.5 name=a\nat 0 drive a 1.5 0 for=2");
    scene_run(level, 2);
    CHECK_NEAR(scene_motion(level, "a").velocity.x, 2, 1e-3);
}

static phys2d_level *dumbbell(const char *world, const char *balls, const char *actions)
{
    return scene(
        "world 99 9 %s\ndefault ball radius=0.5 %s\nball 1 3 name=a\nball 1 6 name=b\nlink a b\n%s",
        world, balls, actions);
}

TEST(floor_air_pushes_and_the_speed_cap_act_on_linked_balls)
{
    const char *fast = "velocity=4,0", *capped = "max-speed=2";
    const char *pushes = "at 0 push a 3 0 for=2\nat 0 push b 3 0 for=2";
    phys2d_level *levels[] = {dumbbell("floor=1", fast, ""), dumbbell("drag=0.5", fast, ""),
                              dumbbell("", "", pushes), dumbbell("", capped, pushes)};
    double speeds[] = {0, 4 / (1 + 0.5 * 4 * 2), 6, 2};
    for (int i = 0; i < 4; i++) {
        scene_run(levels[i], 2);
        CHECK_NEAR(scene_motion(levels[i], "a").velocity.x, speeds[i], 1e-9);
    }
    CHECK_NEAR(scene_motion(levels[0], "a").position.x, 1 + 16 / (2 * 0.3 * G), 1e-5);
}

TEST(a_sink_takes_a_linked_ball_and_its_link)
{
    phys2d_level *level =
        scene("world 20 9\nball 1 3 velocity=4,0 name=a\nball 1 6 velocity=4,0 name=b\n"
              "link a b name=bar\nball 6 3 sink");
    CHECK_EQUAL(run_counting(level, 2, PHYS2D_ENTER), 1);
    CHECK_EQUAL(phys2d_body_find(phys2d_level_world(level), "a").bits, 0);
    CHECK_EQUAL(phys2d_body_find(phys2d_level_world(level), "bar").bits, 0);
    CHECK_NEAR(scene_motion(level, "b").position.x, 9, 1e-9);
}

TEST(a_free_rod_enters_and_leaves_a_sensor_once)
{
    const char *text = "world 20 9\nsegment 1 3 1 6 mass=1 velocity=4,0\nball 6 4 sensor";
    CHECK_EQUAL(run_counting(scene("%s", text), 2, PHYS2D_ENTER), 1);
    CHECK_EQUAL(run_counting(scene("%s", text), 2, PHYS2D_LEAVE), 1);
}

/* So many rods on one spot make more pairs than a slice may hold. */
TEST(a_linked_ball_stays_in_its_sensor_while_a_heap_overloads_the_solver)
{
    struct text text = {0};
    say(&text, "world 20 9\nball 3 3 radius=2 sensor\nball 3 3 name=a\nball 3 7 name=b\nlink a b");
    for (int i = 0; i < 500; i++)
        say(&text, "at 0.1 segment 10 5 12 5 mass=1");
    phys2d_level *level = scene("%s\nat 0 velocity a 0.1 0", text.letters);
    CHECK_EQUAL(run_counting(level, 0.1, PHYS2D_ENTER), 1);
    CHECK_EQUAL(scene_counters(level).crowded_starts, 0);
    CHECK_EQUAL(run_counting(level, 2 * TICK, PHYS2D_LEAVE), 0);
    CHECK_AT_LEAST(scene_counters(level).crowded_starts, 1);
}

TEST(balls_laid_on_one_spot_on_a_rod_ease_apart_and_gain_no_speed)
{
    phys2d_level *level = scene("world 20 20\nsegment 8 10 12 10 mass=1\n"
                                "ball 10 10.2\nball 10 10.2\nball 10 10.2\nball 10.3 10.4 mass=9");
    for (int i = 0; i < 180; i++) {
        scene_run(level, TICK);
        CHECK_AT_MOST(top_speed(level), 1e-3);
    }
    CHECK_AT_MOST(scene_stats(level).overlap, 0.01);
}

TEST(a_fast_ball_that_just_misses_a_rod_leaves_it_alone)
{
    phys2d_level *level = scene("world 1 1 walls=off\nsegment 50 -2 50 0 mass=1 name=rod\n"
                                "ball 0 0.1501 radius=0.1 velocity=9000,0");
    CHECK_EQUAL(run_counting(level, 0.1, PHYS2D_IMPACT), 0);
    CHECK_EQUAL(speed_of(scene_motion(level, "rod")), 0);
}
