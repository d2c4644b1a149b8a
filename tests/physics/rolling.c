/* Balls in lasting contact: skidding, rolling, slopes and seams. A disc has I = m r² / 2. */
#include "support/probe.h"

#define GROUND "world 200 9 gravity=0,-9.81\n"

/* A ball at 0,0 on a slope that falls 3 in 4. */
static phys2d_level *on_the_slope(const char *options)
{
    return scene("world 9 9 walls=off gravity=0,-9.81\n"
                 "segment -4.3 2.6 39.7 -30.4\nball 0 0 name=a %s",
                 options);
}

static phys2d_motion down_the_slope(const char *options)
{
    return motion_after(on_the_slope(options), 2, "a");
}

TEST(a_skidding_ball_rolls_on_at_two_thirds_of_its_speed)
{
    phys2d_level *level = scene(GROUND "ball 3 0.5 velocity=6,0 name=a");
    CHECK_NEAR(motion_after(level, 0.5, "a").velocity.x, 6 - 0.3 * G * 0.5, 1e-3);
    CHECK_VEC(motion_after(level, 9.5, "a").velocity, 4, 0, 1e-4);
    CHECK_NEAR(scene_motion(level, "a").spin, -8, 1e-3);
}

TEST(enough_backspin_brings_a_ball_back)
{
    phys2d_level *level = scene(GROUND "ball 30 0.5 velocity=2,0 spin=20 name=a");
    CHECK_NEAR(motion_after(level, 3, "a").velocity.x, (2 * 2 - 20 * 0.5) / 3, 1e-4);
}

TEST(a_rough_ball_rolls_down_a_slope_at_two_thirds_of_the_pull)
{
    phys2d_motion a = down_the_slope("friction=0.26");
    CHECK_NEAR(speed_of(a), 2 * G * 0.6 * 2 / 3, 1e-3);
    CHECK_NEAR(a.spin, -speed_of(a) / 0.5, 1e-2);
    CHECK_NEAR(hypot(a.position.x, a.position.y), speed_of(a), 0.02);
}

TEST(a_ball_slips_on_a_slope_whose_tangent_is_over_three_times_its_friction)
{
    phys2d_motion a = down_the_slope("friction=0.2");
    CHECK_NEAR(speed_of(a), 2 * G * (0.6 - 0.2 * 0.8), 1e-3);
    CHECK_NEAR(a.spin, -2 * 2 * 0.2 * G * 0.8 / 0.5, 1e-2);
}

TEST(a_smooth_ball_slides_down_a_slope_without_turning)
{
    phys2d_motion a = down_the_slope("friction=0");
    CHECK_NEAR(speed_of(a), 2 * G * 0.6, 1e-3);
    CHECK_EQUAL(a.spin, 0);
}

TEST(rolling_resistance_holds_a_ball_on_a_slope_only_while_it_outdoes_the_tangent)
{
    CHECK_VEC(down_the_slope("friction=1 rolling=0.8").position, 0, 0, 2e-3);
    CHECK_NEAR(speed_of(down_the_slope("friction=1 rolling=0.5")), 2 * G * (0.6 - 0.4) * 2 / 3,
               0.01);
}

TEST(a_knot_stays_on_a_slope_as_a_block_would)
{
    CHECK_VEC(down_the_slope("knot friction=0.8").position, 0, 0, 2e-3);
    phys2d_level *level = on_the_slope("knot friction=0.7");
    double speed = speed_of(motion_after(level, 1, "a"));
    CHECK_NEAR(speed_of(motion_after(level, 1, "a")) - speed, G * (0.6 - 0.7 * 0.8), 1e-4);
}

TEST(rolling_resistance_stops_a_ball_at_its_braking_distance)
{
    phys2d_level *level = scene(GROUND "ball 3 0.5 velocity=3,0 spin=-6 rolling=0.1 name=a");
    CHECK_NEAR(motion_after(level, 6, "a").position.x, 3 + 9 / (2 * 0.1 * G * 2 / 3), 0.02);
    CHECK_AT_MOST(top_speed(level), 1e-6);
}

TEST(a_driven_ball_rolls_along_the_ground_as_far_as_friction_allows)
{
    phys2d_level *level =
        scene(GROUND "ball 3 0.5 name=gentle\nball 50 0.5 name=wild\n"
                     "ball 90 0.5 friction=0 name=icy\nat 0 drive gentle 3 0 for=2\n"
                     "at 0 drive wild 99 0 for=2\nat 0 drive icy 3 0 for=2");
    CHECK_NEAR(motion_after(level, 2, "gentle").velocity.x, 2 * 3 / 1.5, 0.01);
    CHECK_NEAR(scene_motion(level, "wild").velocity.x, 2 * 0.3 * G, 0.01);
    CHECK_NEAR(scene_motion(level, "icy").position.x, 90, 1e-9);
}

TEST(a_ball_feels_no_bump_at_the_seams_of_a_flat_road)
{
    struct text road = {0};
    for (int i = 0; i < 100; i++)
        say(&road, "segment %g 1 %g 1", 0.3 * i, 0.3 * (i + 1));
    phys2d_level *level = scene(GROUND "%sball 1 1.5 velocity=7,0 spin=-14 name=a", road.letters);
    scene_run(level, 0.5);
    for (int tick = 0; tick < 200; tick++)
        CHECK_VEC(motion_after(level, TICK, "a").velocity, 7, 0, 1e-3);
}

/* It leaves where the weight no longer bends its path: cos θ = 2/3 sliding. */
TEST(a_smooth_ball_slides_off_a_dome_a_third_of_the_way_down)
{
    phys2d_level *level = scene("world 9 9 walls=off gravity=0,-9.81\nball 0 0 radius=2.5 fixed\n"
                                "ball 0 3 velocity=0.05,0 friction=0 name=a");
    CHECK_NEAR(motion_after(level, 4, "a").velocity.x, sqrt(2 * G) * 2 / 3, 0.03);
}

TEST(a_ball_in_the_groove_between_two_slopes_rests_where_it_touches_both)
{
    phys2d_level *level = scene("world 20 20 gravity=0,-9.81\nchain 2 7 10 1 18 7\n"
                                "ball 8 6 bounce=0.5 name=a");
    CHECK_VEC(motion_after(level, 20, "a").position, 10, 1 + 0.5 / 0.8, 2e-3);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

TEST(a_ball_that_rolls_just_beneath_a_peg_does_not_feel_it)
{
    for (int i = 0; i < 8; i++) {
        phys2d_level *level =
            scene("world 100 9 gravity=0,-9.81\nball %g 0.75005 radius=0.25 fixed\n"
                  "ball 1 0.25 radius=0.25 velocity=40,0 spin=-160 name=b",
                  11 + 0.083 * i);
        CHECK_VEC(motion_after(level, 0.5, "b").velocity, 40, 0, 1e-9);
    }
}
