/* Nothing passes through anything, and a near miss stays a miss. */
#include "support/probe.h"

TEST(a_thin_wall_turns_back_a_small_ball_at_any_speed)
{
    for (int speed = 10; speed <= 10000; speed *= 10) {
        phys2d_level *level =
            scene(SPACE "segment 5 -1 5 1\nball 0 0 radius=0.001 velocity=%d,0 name=a", speed);
        CHECK_NEAR(motion_after(level, 1, "a").position.x, 4.999 - 0.8 * (speed - 4.999), 1e-8);
    }
}

TEST(two_small_balls_meet_at_ten_kilometres_a_second_each)
{
    phys2d_level *level = scene(SPACE ELASTIC "ball -70 0 radius=0.01 velocity=1e4,0 name=a\n"
                                              "ball 0 -70 radius=0.01 velocity=0,1e4 name=b");
    CHECK_VEC(motion_after(level, TICK, "a").velocity, 0, 1e4, 1e-3);
    CHECK_VEC(scene_motion(level, "b").velocity, 1e4, 0, 1e-3);
}

TEST(a_ball_at_rest_that_is_struck_towards_a_wall_stays_on_its_side)
{
    run_confined(scene("world 12 9\ngrid 6 4 5 1 pitch=1.01\nball 1 4 mass=1000 velocity=1e4,0"),
                 1);
}

TEST(a_near_miss_stays_a_miss)
{
    static const char *const things[] = {"ball 5 1.000001", "ball 5 1.000001 fixed",
                                         "segment 5 0.500001 5 9", "segment 2 0.500001 9 0.500001"};
    for (int i = 0; i < 4; i++) {
        for (int speed = 10; speed <= 10000; speed *= 10) {
            phys2d_level *level =
                scene(SPACE "ball 0 0 velocity=%d,0 name=a\n%s", speed, things[i]);
            CHECK_EQUAL(run_counting(level, 1, PHYS2D_IMPACT), 0);
            CHECK_VEC(scene_motion(level, "a").velocity, speed, 0, 0);
        }
    }
}

TEST(balls_whose_paths_cross_at_different_moments_of_one_tick_miss)
{
    phys2d_level *level =
        scene(SPACE "ball -5 0 velocity=1000,0 name=a\nball 0 -7 velocity=0,1000");
    CHECK_VEC(motion_after(level, 1, "a").velocity, 1000, 0, 0);
}

TEST(a_shot_at_the_very_seam_of_two_segments_comes_back)
{
    phys2d_level *level = scene(SPACE "segment 5 -1 5 0\nsegment 5 0 5 1\n"
                                      "ball 0 0 radius=0.001 velocity=1e4,0 name=a");
    CHECK_VEC(motion_after(level, TICK, "a").velocity, -8000, 0, 1e-6);
}

TEST(the_sharp_corner_of_a_polygon_holds_a_shot)
{
    for (int bounce = 0; bounce <= 2; bounce++)
        run_confined(scene(SPACE "polygon 0 -0.5 20 0 0 0.5\n"
                                 "ball 1 0.01 radius=0.05 friction=0 bounce=%g velocity=1e4,0",
                           bounce / 2.0),
                     1);
}

TEST(a_ball_rattling_in_a_tight_gap_does_not_hang_the_tick)
{
    run_confined(scene("world 1.000000001 9\n" ELASTIC "ball 0.5 4 velocity=1e4,1"), 0.1);
}

TEST(twenty_tonnes_squeeze_no_ball_through_the_ground)
{
    phys2d_level *level = scene("world 4.2 40 gravity=0,-9.81\nsegment 0 1 4.2 1\n"
                                "grid 0.3 1.3 8 4 radius=0.22 pitch=0.5 scatter=0.1\n"
                                "ball 2.1 12 radius=2 mass=20000 velocity=0,-30");
    run_confined(level, 4);
}

TEST(a_fast_paddle_does_not_skip_over_a_ball)
{
    for (int spin = 10; spin <= 1000; spin *= 10) {
        phys2d_level *level =
            scene(SPACE "segment 0 0 5 0 pivot=0,0 spin=%d\nball -0.05 4 radius=0.05", spin);
        CHECK_NEAR(await_event(level, PHYS2D_IMPACT, 1).time * spin, M_PI / 2, 1e-4);
    }
}

TEST(a_paddle_that_grinds_grains_against_the_walls_pushes_none_through)
{
    run_confined(scene("world 6 6 gravity=0,-9.81\nsegment 0.1 3 5.9 3 spin=6\n"
                       "grid 0.5 0.4 11 5 radius=0.2 pitch=0.5 scatter=1"),
                 4);
}

/* A grain that lands may press into the drum for a moment, by up to a quarter of its radius. */
TEST(a_turning_drum_keeps_its_grains)
{
    phys2d_level *level = scene("world 9 9 walls=off gravity=0,-9.81\n"
                                "polygon -3 -3 3 -3 3 3 -3 3 spin=3\n"
                                "grid -2 -2 8 8 radius=0.2 pitch=0.5 scatter=3 name=grain");
    enum { TICKS = 360 };
    double mean = 0;
    for (int tick = 1; tick <= TICKS; tick++) {
        scene_run(level, TICK);
        const double c = cos(3 * tick * TICK), s = sin(3 * tick * TICK);
        double farthest = 0;
        for (int i = 0; i < 64; i++) {
            phys2d_vec at = motion_in_grid(level, "grain", i).position;
            farthest = fmax(farthest, fmax(fabs(at.x * c + at.y * s), fabs(at.y * c - at.x * s)));
        }
        CHECK_AT_MOST(farthest, 2.85);
        mean += farthest / TICKS;
    }
    CHECK_AT_MOST(mean, 2.81);
}

TEST(a_ball_bounces_off_a_patch_of_heavy_dust_in_a_world_of_its_own_kind)
{
    phys2d_level *level = scene("world 400 400\ngrid 100 100 50 50 pitch=2\n"
                                "grid 21 21 16 16 radius=0.01 pitch=0.022 mass=100\n"
                                "ball 21 19.4 velocity=0,30 name=a");
    CHECK_AT_MOST(motion_after(level, 0.2, "a").velocity.y, 0);
}

/* The weak spring has the solver take the ball in many intervals, and the bump sends it up. */
TEST(a_resting_ball_that_is_shot_along_a_floor_does_not_pass_through_it_farther_on)
{
    for (int speed = 300; speed <= 900; speed += 300) {
        phys2d_level *level = scene(
            "world 60 20 gravity=0,-9.81\nsegment 0 5 60 5\nsegment 11 5.8 60 5.8\n"
            "default ball radius=0.1 friction=0\nball 10 5.1 name=a\nball 10 15 fixed name=hook\n"
            "link a hook stiffness=0.01 ghost\nball 11 4.92 fixed\nball 9 5.1 name=s\n"
            "at 0.1 kick s %d 0",
            speed);
        for (int tick = 0; tick < 9; tick++)
            CHECK_AT_LEAST(motion_after(level, TICK, "a").position.y, 5);
    }
}
