/* True curves: loops, round tables, domes, ends, seams and motors. */
#include "support/probe.h"

#define EARTH "world 9 9 walls=off gravity=0,-9.81\n"

static double from_origin(phys2d_motion motion)
{
    return hypot(motion.position.x, motion.position.y);
}

/* The least distance from the middle of a loop of 1 m, for a ball that has slid down from a height.
 */
static double nearest_in_loop(double height)
{
    phys2d_level *level = scene(
        EARTH "arc 0 0 1.05\nball 0 -1 radius=0.05 velocity=%.17g,0 bounce=0 friction=0 name=a",
        sqrt(2 * G * height));
    double nearest = 1;
    for (int tick = 0; tick < 300; tick++)
        nearest = fmin(nearest, from_origin(motion_after(level, TICK, "a")));
    return nearest;
}

TEST(a_ball_stays_on_a_loop_only_from_two_and_a_half_radii)
{
    CHECK_AT_MOST(nearest_in_loop(2.45), 0.99);
    CHECK_AT_LEAST(nearest_in_loop(2.55), 0.9995);
}

TEST(a_ball_keeps_its_energy_round_a_loop_at_any_speed)
{
    for (int speed = 2; speed < 300; speed *= 4) {
        phys2d_level *level =
            scene(EARTH "arc 0 0 1.1\nball 0 -1 radius=0.1 velocity=%d,0 friction=0 name=a", speed);
        double energy = scene_stats(level).energy;
        CHECK_NEAR(from_origin(motion_after(level, 10, "a")), 1, 1e-3);
        CHECK_NEAR(scene_stats(level).energy, energy, 1e-3 * speed * speed / 2);
    }
}

TEST(a_round_table_keeps_energy_and_angular_momentum_exactly)
{
    for (int speed = 1; speed <= 1000; speed *= 10) {
        phys2d_level *level =
            scene(SPACE ELASTIC "arc 0 0 4\nball 2 0 velocity=%d,%d name=a", speed, 3 * speed);
        CHECK_AT_MOST(from_origin(motion_after(level, 20, "a")), 3.5 + 1e-9);
        CHECK_NEAR(scene_stats(level).angular_momentum / speed, 6, 1e-9);
        CHECK_NEAR(scene_stats(level).kinetic / speed / speed, 5, 1e-9);
    }
}

TEST(a_ball_rolls_in_a_bowl_with_the_period_of_its_inertia)
{
    phys2d_level *level = scene(EARTH "arc 0 0 2.5 3.5 6\nball %.17g %.17g friction=1 name=a",
                                2 * sin(0.05), -2 * cos(0.05));
    scene_run(level, 10);
    double rate = sqrt(G / (1.5 * 2)) * (1 - 0.05 * 0.05 / 16);
    CHECK_NEAR(scene_motion(level, "a").position.x, 2 * sin(0.05 * cos(rate * 10)), 3e-4);
}

/* It leaves where the weight no longer bends its path: cos θ = 2/3. */
TEST(a_smooth_ball_leaves_the_outside_of_an_arc_a_third_of_the_way_down)
{
    phys2d_level *level =
        scene(EARTH "arc 0 0 2.5 0 3\nball 0 3 velocity=0.05,0 friction=0 name=a");
    CHECK_NEAR(motion_after(level, 4, "a").velocity.x, sqrt(2 * G) * 2 / 3, 2e-3);
}

TEST(a_ball_passes_through_the_gap_of_an_arc_and_bounces_off_its_round_end)
{
    const char *arc = SPACE ELASTIC "arc 0 0 2 0 4.71238898038469 radius=0.1\n";
    CHECK_VEC(motion_after(scene("%sball 3 -3 velocity=-4,4 name=a", arc), 1.2, "a").velocity, 4,
              -4, 1e-9);
    CHECK_VEC(motion_after(scene("%sball 2 -9 velocity=0,4 name=a", arc), 2.2, "a").position, 2,
              -0.6 - 0.4, 1e-9);
}

TEST(a_ramp_throws_a_ball_along_the_tangent_at_its_end)
{
    for (int speed = 8; speed < 16; speed++) {
        phys2d_level *level =
            scene(EARTH "arc 0 0 2 4 6.283185307179586\n"
                        "ball 0 -1.75 radius=0.25 velocity=%d,0 friction=0 name=a",
                  speed);
        CHECK_NEAR(motion_after(level, 0.6, "a").velocity.x, 0, 1e-4 * speed);
    }
}

TEST(a_ball_runs_from_a_segment_up_an_arc_and_a_wall_and_back_with_its_speed)
{
    for (int i = 0; i < 8; i++) {
        phys2d_level *level =
            scene(EARTH "segment -9 -2 0 -2\narc 0 0 2 -1.5707963267948966 0\nsegment 2 0 2 20\n"
                        "ball %g -1.75 radius=0.25 velocity=12,0 friction=0 name=a",
                  -3 - 0.025 * i);
        double energy = scene_stats(level).energy;
        scene_run(level, 3);
        CHECK_NEAR(scene_stats(level).energy, energy, 2e-3 * 72);
        CHECK_NEAR(scene_motion(level, "a").velocity.x, -12, 0.02);
    }
}

/* A disc that rolls without slipping within a drum, or on a belt, rests at the bottom. */
TEST(a_drum_that_turns_and_a_belt_spin_a_ball_alike)
{
    static const char *const drives[] = {"spin=1", "belt=2"};
    for (size_t i = 0; i < 2; i++) {
        phys2d_level *level = scene("world 9 9 walls=off gravity=0,-9.81\narc 0 0 2 %s\n"
                                    "ball 0 -1.5 spin=4 friction=1 name=a",
                                    drives[i]);
        CHECK_VEC(motion_after(level, 3, "a").position, 0, -1.5, 1e-3);
        CHECK_NEAR(scene_motion(level, "a").spin, 4, 1e-3);
    }
}

TEST(the_end_of_an_arc_that_turns_strikes_a_ball_at_twice_its_speed)
{
    phys2d_level *level = scene(SPACE ELASTIC "arc 0 0 4 -1 0 spin=2\nball 0 4 radius=0.01 name=a");
    CHECK_NEAR(speed_of(motion_after(level, 1, "a")), 2 * 2 * 4, 1e-4);
}

TEST(nothing_leaves_a_ring_that_is_still_or_moves_and_turns)
{
    static const char *const motions[] = {"", "velocity=1,0 spin=3"};
    for (size_t i = 0; i < 2; i++) {
        phys2d_level *level =
            scene(EARTH "arc 0 0 5 name=ring %s\ngrid -3 -2 12 6 radius=0.2 scatter=200\n"
                        "polygon -1 2 0 2 0 3 -1 3 filled mass=1 velocity=30,9 bounce=0.5\n"
                        "rope 0.5 2 3 2 links=8 pin=none",
                  motions[i]);
        scene_run(level, 4);
        phys2d_vec centre = scene_motion(level, "ring").position;
        for (struct visit visit = {0}; next_body(level, &visit);)
            CHECK_AT_MOST(
                hypot(visit.motion.position.x - centre.x, visit.motion.position.y - centre.y), 5);
    }
}

TEST(grains_settle_and_sleep_in_a_bowl)
{
    phys2d_level *level = scene(
        EARTH "arc 0 0 5 3 6.4\ngrid -3 -3 12 8 radius=0.25 bounce=0.2 rolling=0.1 scatter=0.1");
    scene_run(level, 20);
    CHECK_EQUAL(scene_stats(level).awake, 0);
    CHECK_AT_MOST(scene_stats(level).overlap, 0.02);
}

TEST(balls_that_are_eased_along_an_arc_gain_no_speed_from_it)
{
    static const char *const CUPS[] = {
        "ball 6.7 4.3 name=a\nball 8 0.5 name=b\nweld a b\nat 0.02 move b 5.7 7.6",
        "ball 5.7 6.37 radius=0.3 name=a\nball 6.3 6.37 radius=0.3\nat 0.02 set a radius=0.9"};
    for (size_t i = 0; i < sizeof CUPS / sizeof *CUPS; i++) {
        phys2d_level *level = scene("world 20 20 gravity=0,-9.81\narc 6 7 1 3.2 6.2\n"
                                    "default ball bounce=0 friction=1\n%s",
                                    CUPS[i]);
        scene_run(level, 0.2);
        CHECK_AT_MOST(top_speed(level), G * 0.2);
    }
}

/* Its centre goes round a circle of a few centimetres, by radians in a tick. */
TEST(a_fast_ball_gains_no_energy_in_a_cup_that_it_nearly_fills)
{
    for (int i = 0; i < 60; i++) {
        const double radius = 0.2 + 0.0049 * i;
        phys2d_level *level =
            scene("world 12 9 gravity=0,-9.81\narc 6 2 0.5 3.1416 6.2832\n"
                  "ball %g 2.6 radius=%g velocity=0,%d bounce=0 friction=%g",
                  6 + 0.8 * (0.5 - radius), radius, -4 * (1 + i % 5), 0.3 * (i % 2));
        const phys2d_stats before = scene_stats(level);
        for (int tick = 0; tick < 30; tick++) {
            scene_run(level, TICK);
            CHECK_AT_MOST(scene_stats(level).energy, before.energy + 1e-3 * before.kinetic);
        }
    }
}
