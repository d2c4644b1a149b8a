/* One ball, and the forces on it. */
#include "support/probe.h"

#define TABLE "world 100 100 floor=0.5\n"
#define TABLE_GRIP (0.5 * 0.3 * G) /* m/s², on a default ball */

TEST(a_thrown_ball_follows_its_parabola_at_any_rate)
{
    for (int rate = 1; rate <= 1000; rate *= 10) {
        phys2d_level *level = scene("world 9 9 walls=off gravity=1,-9.81 rate=%d\n"
                                    "ball 1 2 velocity=3,20 spin=2 name=a",
                                    rate);
        phys2d_motion a = motion_after(level, 4, "a");
        CHECK_VEC(a.position, 1 + 3 * 4 + 8, 2 + 20 * 4 - G * 8, 1e-9);
        CHECK_VEC(a.velocity, 3 + 4, 20 - G * 4, 1e-9);
        CHECK_NEAR(a.angle, 8, 1e-9);
    }
}

TEST(a_floor_slows_a_ball_evenly_along_its_line)
{
    phys2d_motion a = motion_after(scene(TABLE "ball 5 5 velocity=3,4 mass=7 name=a"), 2, "a");
    double speed = 5 - 2 * TABLE_GRIP, way = 10 - 2 * TABLE_GRIP;
    CHECK_VEC(a.velocity, 0.6 * speed, 0.8 * speed, 1e-9);
    CHECK_VEC(a.position, 5 + 0.6 * way, 5 + 0.8 * way, 1e-9);
}

TEST(a_floor_brings_a_ball_to_a_true_stop_at_its_braking_distance)
{
    phys2d_motion a = motion_after(scene(TABLE "ball 5 5 velocity=5,0 spin=9 name=a"), 4, "a");
    CHECK_VEC(a.velocity, 0, 0, 0);
    CHECK_EQUAL(a.spin, 0);
    CHECK_VEC(a.position, 5 + 25 / (2 * TABLE_GRIP), 5, 1e-9);
}

TEST(a_floor_holds_a_ball_until_a_push_outdoes_it)
{
    phys2d_level *level = scene(TABLE "ball 5 5 name=weak\nball 5 9 name=strong\n"
                                      "at 0 push weak 1.4 0 for=2\nat 0 push strong 2 0 for=2");
    CHECK_VEC(motion_after(level, 2, "weak").position, 5, 5, 1e-12);
    CHECK_NEAR(scene_motion(level, "strong").velocity.x, 2 * (2 - TABLE_GRIP), 1e-9);
    CHECK_NEAR(scene_motion(level, "strong").position.x, 5 + 2 * (2 - TABLE_GRIP), 1e-9);
}

/* With k = drag / m, v = v0 / (1 + k v0 t) and x = ln(1 + k v0 t) / k. */
TEST(air_slows_a_ball_by_the_square_of_its_speed)
{
    phys2d_level *level =
        scene("world 9 9 walls=off drag=0.2\nball 0 0 mass=2 velocity=10,0 name=a");
    phys2d_motion a = motion_after(level, 3, "a");
    CHECK_NEAR(a.velocity.x, 2.5, 1e-9);
    CHECK_NEAR(a.position.x, 10 * log(4), 1e-3);
}

TEST(a_ball_falling_through_air_nears_its_terminal_speed_as_a_tanh)
{
    phys2d_level *level = scene("world 9 9 walls=off gravity=0,-9.81 drag=0.1\nball 0 0 name=a");
    double terminal = sqrt(G / 0.1);
    CHECK_NEAR(motion_after(level, 1, "a").velocity.y, -terminal * tanh(G / terminal), 0.05);
    CHECK_NEAR(motion_after(level, 19, "a").velocity.y, -terminal, 1e-9);
}

TEST(air_that_takes_most_of_the_speed_within_a_tick_obeys_the_same_law)
{
    phys2d_level *level = scene("world 9 9 walls=off drag=10\nball 0 0 velocity=100,0 name=a");
    phys2d_motion a = motion_after(level, 0.1, "a");
    CHECK_NEAR(a.velocity.x, 100.0 / 101, 1e-9);
    CHECK_NEAR(a.position.x, log(101) / 10, 1e-3);
}

TEST(thick_air_never_turns_a_ball_back)
{
    phys2d_level *level = scene("world 9 9 walls=off drag=1000\nball 0 0 velocity=1e4,0 name=a");
    for (int tick = 0; tick < 60; tick++)
        CHECK_AT_LEAST(motion_after(level, TICK, "a").velocity.x, 0);
    CHECK_NEAR(scene_motion(level, "a").velocity.x, 1e4 / (1 + 1e7), 2e-5);
}

TEST(a_speed_cap_holds_against_gravity_kicks_and_impacts)
{
    phys2d_level *level = scene("world 100 100 walls=off gravity=0,-9.81\n"
                                "default ball max-speed=2\nball 0 0 name=a\nball 50 0 name=b\n"
                                "ball 45 0 mass=100 velocity=30,0 max-speed=99\nat 1 kick a 50 0");
    for (int tick = 0; tick < 120; tick++) {
        CHECK_AT_MOST(speed_of(motion_after(level, TICK, "a")), 2 + 1e-12);
        CHECK_AT_MOST(speed_of(scene_motion(level, "b")), 2 + 1e-12);
    }
    CHECK_NEAR(speed_of(scene_motion(level, "a")), 2, 1e-12);
}

TEST(a_capped_ball_that_is_kicked_in_every_tick_goes_no_farther_than_its_cap_allows)
{
    phys2d_level *level = scene("world 20 9\nball 2 5 max-speed=1 name=a");
    for (int tick = 0; tick < 60; tick++) {
        CHECK_OK(
            phys2d_body_kick(phys2d_level_world(level), scene_id(level, "a"), (phys2d_vec){10, 0}));
        scene_run(level, TICK);
    }
    CHECK_NEAR(scene_motion(level, "a").position.x, 3, 1e-9);
}

TEST(pushes_add_up_within_a_tick_and_are_then_cleared)
{
    phys2d_level *level =
        scene(SPACE "ball 0 0 mass=2 name=a\nat 0 push a 60 0\nat 0 push a 60 240");
    CHECK_VEC(motion_after(level, 1, "a").velocity, 1, 2, 1e-12);
}

TEST(a_lasting_push_gives_a_parabola)
{
    phys2d_level *level = scene(SPACE "ball 0 0 mass=4 name=a\nat 0 push a 8 -4 for=2");
    CHECK_VEC(motion_after(level, 3, "a").position, 4 + 4, -2 - 2, 1e-9);
}

TEST(a_kick_changes_the_momentum_by_its_impulse)
{
    phys2d_level *level = scene(SPACE "ball 0 0 mass=4 velocity=1,0 name=a\nat 1 kick a 2 -6");
    phys2d_motion a = motion_after(level, 2, "a");
    CHECK_VEC(a.velocity, 1.5, -1.5, 1e-12);
    CHECK_VEC(a.position, 2.5, -1.5, 1e-9);
}

TEST(traction_on_a_floor_is_capped_by_its_grip)
{
    phys2d_level *level = scene(TABLE "ball 5 5 name=gentle\nball 5 9 name=wild\n"
                                      "ball 5 13 friction=0 name=icy\nat 0 drive gentle 1 0 for=2\n"
                                      "at 0 drive wild 99 0 for=2\nat 0 drive icy 99 0 for=2");
    CHECK_NEAR(motion_after(level, 2, "gentle").velocity.x, 2, 1e-9);
    CHECK_NEAR(scene_motion(level, "wild").velocity.x, 2 * TABLE_GRIP, 1e-9);
    CHECK_VEC(scene_motion(level, "icy").position, 5, 13, 0);
}

TEST(traction_in_free_flight_does_not_move_the_centre)
{
    phys2d_level *level = scene("world 9 9 walls=off gravity=0,-9.81\n"
                                "ball 0 0 name=a\nat 0 drive a 5 5 for=1");
    CHECK_VEC(motion_after(level, 1, "a").position, 0, -G / 2, 1e-9);
}

TEST(balls_pushed_in_a_row_over_a_floor_share_the_force_and_add_their_braking)
{
    const char *row = TABLE "ball 5 5 name=a\nball 6 5 name=b\nat 0 push a";
    CHECK_NEAR(motion_after(scene("%s 2.5 0 for=2", row), 2, "b").position.x, 6, 1e-4);
    CHECK_NEAR(motion_after(scene("%s 5 0 for=2", row), 2, "b").velocity.x, 5 - 2 * TABLE_GRIP,
               5e-3);
}

/* At 0.06 s it passes a ball of its own size, with a gap of 1/5000 of their radius. */
static void check_near_miss(const char *other, double speed, double heading)
{
    const double when = 0.06, apart = 0.5 + 5e-5;
    phys2d_vec at = {50 - apart * sin(heading), 50 + apart * cos(heading)};
    phys2d_vec velocity = {speed * cos(heading), speed * sin(heading) + G * when};
    phys2d_level *level =
        scene("world 100 100 walls=off gravity=0,-9.81\n%s\n"
              "ball %.17g %.17g radius=0.25 velocity=%.17g,%.17g name=b",
              other, at.x - velocity.x * when, at.y - velocity.y * when + G * when * when / 2,
              velocity.x, velocity.y);
    CHECK_VEC(motion_after(level, 0.2, "b").velocity, velocity.x, velocity.y - G * 0.2, 1e-9);
}

TEST(a_ball_that_only_just_misses_a_peg_or_a_resting_ball_keeps_its_parabola)
{
    for (int speed = 5; speed < 500; speed *= 3) {
        for (int i = -2; i <= 2; i++) {
            check_near_miss("ball 50 50 radius=0.25 fixed", speed, 0.3 * i);
            check_near_miss("ball 50 50 radius=0.25\nsegment 49.9 49.75 50.1 49.75", speed,
                            0.3 * i);
        }
    }
}

/* The rod's centre is 1 m from the pivot, and its inertia there is 4/3. */
TEST(air_slows_a_pivoted_rod_at_its_centre_of_mass)
{
    phys2d_level *level =
        scene("world 10 10 drag=0.5\nsegment 5 5 7 5 mass=1 pivot=5,5 spin=4 name=a");
    CHECK_NEAR(motion_after(level, 2, "a").spin, 4 / (1 + 0.5 * 0.75 * 4 * 2), 1e-5);
}
