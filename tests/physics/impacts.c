/* Impacts: their moment, their outcome, and many at once. */
#include "support/probe.h"

TEST(a_head_on_impact_keeps_momentum_and_rebounds_by_the_product_of_the_bounces)
{
    phys2d_level *level = scene(SPACE "ball 0 0 mass=2 velocity=4,0 bounce=0.5 name=a\n"
                                      "ball 3 0 mass=3 velocity=-1,0 bounce=0.8 name=b");
    double centre = (2.0 * 4 - 3) / 5, parting = 0.4 * 5;
    CHECK_VEC(motion_after(level, 1, "a").velocity, centre - parting * 3 / 5, 0, 1e-12);
    CHECK_VEC(scene_motion(level, "b").velocity, centre + parting * 2 / 5, 0, 1e-12);
}

TEST(clay_balls_move_on_as_one)
{
    phys2d_level *level =
        scene(SPACE "ball 0 0 velocity=8,0 bounce=0 name=a\nball 3 0 mass=3 name=b");
    CHECK_NEAR(motion_after(level, 2, "a").velocity.x, 2, 1e-9);
    CHECK_NEAR(scene_motion(level, "b").position.x, 3 + 2 * 1.75, 1e-6);
}

TEST(equal_elastic_balls_part_at_a_right_angle)
{
    phys2d_level *level = scene(SPACE ELASTIC "ball 0 0 velocity=5,0 name=a\nball 3 0.6 name=b");
    CHECK_VEC(motion_after(level, 1, "b").velocity, 4 * 0.8, 4 * 0.6, 1e-12);
    CHECK_VEC(scene_motion(level, "a").velocity, 3 * 0.6, -3 * 0.8, 1e-12);
}

TEST(an_impact_is_reported_with_its_moment_place_and_impulse)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-9.81\nball 2 5.5 mass=3 velocity=1,0 name=a");
    phys2d_event event = await_event(level, PHYS2D_IMPACT, 2);
    double fall = sqrt(2 * 5 / G);
    CHECK_NEAR(event.time, fall, 1e-9);
    CHECK_VEC(event.point, 2 + fall, 0, 1e-9);
    CHECK_NEAR(event.impulse, 3 * 1.8 * G * fall, 1e-9);
    CHECK_TEXT(event.a_name, "a");
    CHECK_TEXT(event.b_name, "bottom");
}

TEST(braking_balls_meet_at_their_exact_moment)
{
    phys2d_level *level = scene("world 20 9 floor=1\nball 2 5 velocity=5,0\nball 6 5");
    double braking = 0.3 * G, speed = sqrt(25 - 2 * braking * 3);
    phys2d_event event = await_event(level, PHYS2D_IMPACT, 2);
    CHECK_NEAR(event.time, (5 - speed) / braking, 1e-9);
    CHECK_NEAR(event.impulse, 1.64 * speed / 2, 1e-9);
}

TEST(a_bouncing_ball_takes_the_times_of_a_geometric_series)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-9.81 bounce=0.875\nball 2 5.5");
    double flight = sqrt(2 * 5 / G), time = flight;
    for (int i = 0; i < 8; i++) {
        CHECK_NEAR(await_event(level, PHYS2D_IMPACT, 2).time, time, 1e-9);
        flight *= 0.7;
        time += 2 * flight;
    }
}

TEST(an_elastic_ball_keeps_its_height_however_low)
{
    for (int digits = 0; digits < 3; digits++) {
        double height = 2 * pow(10, -digits);
        phys2d_level *level =
            scene("world 9 9 gravity=0,-9.81\n" ELASTIC "ball 2 %.17g name=a", 0.5 + height);
        phys2d_motion a = motion_after(level, 60, "a");
        CHECK_NEAR(a.position.y - 0.5 + pow(a.velocity.y, 2) / (2 * G), height, 1e-9);
    }
}

TEST(a_smooth_ball_slides_through_an_impact_and_a_rough_one_leaves_rolling)
{
    phys2d_level *level =
        scene("world 90 90 friction=0.5\ndefault ball velocity=6,-4 bounce=0.5\n"
              "ball 2 2 friction=0.2 name=smooth\nball 40 2 friction=2 name=rough");
    double rub = 0.1 * 1.5 * 4;
    CHECK_VEC(motion_after(level, 1, "smooth").velocity, 6 - rub, 2, 1e-12);
    CHECK_NEAR(scene_motion(level, "smooth").spin, -2 * rub / 0.5, 1e-12);
    CHECK_VEC(scene_motion(level, "rough").velocity, 4, 2, 1e-12);
    CHECK_NEAR(scene_motion(level, "rough").spin, -8, 1e-12);
}

TEST(a_spinning_ball_throws_the_one_it_hits_and_angular_momentum_is_kept)
{
    phys2d_level *level = scene(
        SPACE "default ball friction=1\nball 0 0 velocity=5,0 spin=6 name=a\nball 3 0 name=b");
    phys2d_motion b = motion_after(level, 1, "b");
    CHECK_NEAR(b.velocity.y, 6 * 0.5 / 6, 1e-12);
    CHECK_NEAR(b.spin, -2, 1e-12);
    CHECK_NEAR(scene_stats(level).angular_momentum, 6 * 0.125, 1e-9);
}

TEST(a_peg_and_the_end_of_a_segment_reflect_about_the_line_of_centres)
{
    static const char *const posts[] = {"ball 3 -0.6 fixed", "segment 3 -0.6 3 -9 radius=0.5",
                                        "chain 9 -1 3 -0.6 4 -9 radius=0.5"};
    for (int i = 0; i < 3; i++) {
        phys2d_level *level = scene(SPACE ELASTIC "ball 0 0 velocity=5,0 name=a\n%s", posts[i]);
        CHECK_VEC(motion_after(level, 1, "a").velocity, 5 - 8 * 0.8, 8 * 0.6, 1e-12);
    }
}

TEST(both_faces_of_a_slanted_segment_are_mirrors)
{
    phys2d_level *level = scene(SPACE ELASTIC "segment -9 -9 9 9\nball -3 0 velocity=5,0 name=a\n"
                                              "ball 7 4 velocity=-5,0 name=b");
    CHECK_VEC(motion_after(level, 1, "a").velocity, 0, 5, 1e-12);
    CHECK_VEC(scene_motion(level, "b").velocity, 0, -5, 1e-12);
}

TEST(slow_and_shallow_impacts_bounce)
{
    phys2d_level *level = scene("world 900 9\ndefault ball friction=0\n"
                                "ball 2 5 velocity=1e-5,0\nball 3.00001 5 name=slow\n"
                                "ball 2 0.501 velocity=100,-0.001 name=shallow");
    CHECK_NEAR(motion_after(level, 2, "slow").velocity.x, 0.82e-5, 1e-15);
    CHECK_VEC(scene_motion(level, "shallow").velocity, 100, 0.0008, 1e-12);
}

TEST(a_cradle_sends_out_as_many_balls_as_came_in)
{
    enum { BALLS = 7 };
    for (int in = 1; in < BALLS; in++) {
        phys2d_level *level = scene("world 90 9 gravity=0,%g\n" ELASTIC
                                    "grid 2 0.5 %d 1 pitch=1 velocity=3,0 name=in\n"
                                    "grid %d 0.5 %d 1 pitch=1 name=row",
                                    in % 2 ? -G : 0, in, 3 + in, BALLS - in);
        scene_run(level, 1);
        for (int i = 0; i < BALLS; i++) {
            phys2d_motion ball =
                i < in ? motion_in_grid(level, "in", i) : motion_in_grid(level, "row", i - in);
            CHECK_NEAR(ball.velocity.x, i >= BALLS - in ? 3 : 0, 1e-9);
            CHECK_NEAR(ball.position.y, 0.5, 1e-3);
        }
    }
}

TEST(a_ball_that_hits_two_at_once_comes_back_at_a_fifth_of_its_speed)
{
    phys2d_level *level = scene(SPACE ELASTIC "ball 0 0 velocity=5,0 name=cue\n"
                                              "ball 3 0.5 name=upper\nball 3 -0.5 name=lower");
    CHECK_VEC(motion_after(level, 1, "cue").velocity, -1, 0, 1e-9);
    CHECK_VEC(scene_motion(level, "upper").velocity, 3, sqrt(3), 1e-9);
    CHECK_VEC(scene_motion(level, "lower").velocity, 3, -sqrt(3), 1e-9);
}

TEST(a_ball_shot_into_a_corner_comes_straight_back)
{
    phys2d_level *level = scene("world 9 9\nball 3 3 velocity=-5,-5 friction=0 name=a");
    CHECK_VEC(motion_after(level, 1, "a").position, 2.5, 2.5, 1e-9);
}

/* Each of the two impacts is elastic, so the light ball nears three times the speed of the fall. */
TEST(a_light_ball_dropped_on_a_heavy_one_flies_nine_times_as_high)
{
    phys2d_level *level = scene("world 9 90 gravity=0,-9.81\n" ELASTIC
                                "ball 4 1.5 mass=1e6\nball 4 2.500001 name=light");
    phys2d_motion light = motion_after(level, 0.6, "light");
    CHECK_NEAR(light.position.y - 1.5 + pow(light.velocity.y, 2) / (2 * G), 9, 1e-3);
}

TEST(two_balls_and_a_wall_count_out_pi)
{
    static const int counts[] = {3, 31, 314, 3141};
    for (int i = 0; i < 4; i++) {
        phys2d_level *level =
            scene("world 9000 9\n" ELASTIC "ball 2 4\nball 4 4 mass=%g velocity=-1,0", pow(100, i));
        CHECK_EQUAL(run_counting(level, 60, PHYS2D_IMPACT), counts[i]);
    }
}

TEST(a_cradle_works_the_same_on_a_fast_train)
{
    phys2d_level *level = scene(SPACE ELASTIC "ball 0 0 velocity=5001,3000\n"
                                              "grid 2 0 3 1 pitch=1 velocity=5000,3000 name=row");
    scene_run(level, 2);
    for (int i = 0; i < 3; i++)
        CHECK_VEC(motion_in_grid(level, "row", i).velocity, 5000 + (i == 2), 3000, 1e-6);
}

/* The rod's lower end is 0.3 m behind its centre. */
static phys2d_level *tilted_rod(double bounce, double friction, double speed)
{
    return scene("world 20 20 walls=bottom\nsegment 5 0.1 5.6 0.9 radius=0 mass=1 bounce=%g "
                 "friction=%g velocity=%g,-1 name=rod",
                 bounce, friction, speed);
}

TEST(the_end_of_a_rough_rod_rebounds_by_the_bounce_unless_that_would_add_energy)
{
    int kept = 0;
    for (int run = 0; run < 45; run++) {
        const double bounce = run % 3 / 2.0;
        const int grip = run / 3 % 3, heading = run / 9 - 2;
        phys2d_level *level = tilted_rod(bounce, 0.3 + 0.7 * grip, 1.5 * heading);
        const double before = scene_stats(level).energy;
        CHECK_EQUAL(run_counting(level, 0.1, PHYS2D_IMPACT), 1);
        const phys2d_motion rod = scene_motion(level, "rod");
        const double after = scene_stats(level).energy;
        CHECK_AT_MOST(after, before * (1 + 1e-12));
        if (after < before * (1 - 1e-9)) {
            CHECK_NEAR(rod.velocity.y - 0.3 * rod.spin, bounce, 1e-3);
            kept++;
        }
    }
    CHECK_AT_LEAST(kept, 30);
}

TEST(a_rough_ball_that_drops_straight_into_a_groove_goes_to_neither_side)
{
    for (int run = 0; run < 4; run++) {
        phys2d_level *level = scene("world 20 20\nchain 7 8 10 5 13 8\nball 10 6.2 velocity=0,-5 "
                                    "bounce=%g friction=%g name=a",
                                    run % 2 ? 0.3 : 1.0, run / 2 ? 0.3 : 1.0);
        const phys2d_motion ball = motion_after(level, 0.2, "a");
        CHECK_NEAR(ball.velocity.x, 0, 1e-6);
        CHECK_NEAR(ball.spin, 0, 1e-6);
    }
}

TEST(friction_does_not_make_a_heavy_ball_rebound_from_a_light_one_on_the_floor)
{
    phys2d_level *level =
        scene("world 10 10 gravity=0,-9.81\ndefault ball bounce=0.1 friction=0.3\n"
              "ball 5 0.5\nball 5 3.5 mass=100 name=big");
    CHECK_AT_MOST(motion_after(level, 1, "big").position.y, 1.5 + 2 * 0.1 * 0.1);
}

/* The end that falls gains speed, and so may land in a tick that it began too far away for that. */
TEST(an_elastic_plank_that_topples_on_one_end_bounces_on_the_other_from_any_height)
{
    for (int i = 0; i < 100; i++) {
        phys2d_level *level = scene(
            "world 10 10 gravity=0,-9.81\nsegment 4 0.05 6 %g mass=1 friction=0", 0.8 + 0.003 * i);
        const double before = scene_stats(level).energy;
        scene_run(level, 0.6);
        CHECK_NEAR(scene_stats(level).energy, before, 1e-3 * before);
    }
}

TEST(an_elastic_box_on_one_corner_that_is_struck_down_bounces_on_the_next_at_any_moment)
{
    for (int i = 0; i < 20; i++) {
        phys2d_level *level = scene("world 10 10 gravity=0,-9.81\n" ELASTIC
                                    "polygon 4 0 4.597 0.0599 4.5371 0.6569 3.9401 0.597 filled "
                                    "mass=1 friction=0\nball 4.39 %g radius=0.2 velocity=0,-6",
                                    1.065 + 0.005 * i);
        const double before = scene_stats(level).energy;
        scene_run(level, 0.3);
        CHECK_NEAR(scene_stats(level).energy, before, 1e-3 * before);
    }
}
