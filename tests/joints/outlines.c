/* Free rods, chains and polygons. */
#include "support/check.h"
#include "support/watch.h"

#include <math.h>

TEST(a_thrown_rod_follows_its_parabola_and_spins_evenly)
{
    phys2d_level *level = scene("world 99 99 gravity=0,-9.81\n"
                                "segment 9 50 11 50 mass=2 velocity=3,4 spin=7 name=rod");
    scene_run(level, 2);
    phys2d_motion rod = scene_motion(level, "rod");
    CHECK_NEAR(rod.position.x, 16, 1e-9);
    CHECK_NEAR(rod.position.y, 58 - 2 * G, 1e-9);
    CHECK_NEAR(rod.velocity.y, 4 - 2 * G, 1e-9);
    CHECK_NEAR(rod.angle, 14, 1e-9);
}

/* A rod 4 m long of 3 kg has I = 4, and is struck 1 m from its middle after 1.89 m of flight. */
TEST(an_elastic_ball_strikes_a_rod_at_the_exact_moment_with_the_exact_impulse)
{
    phys2d_level *level = scene("world 100 100\nsegment 50 48 50 52 mass=3 radius=0.01 name=rod\n"
                                "ball 48 51 radius=0.1 velocity=4,0 bounce=1 friction=0 name=a");
    scene_run(level, 29 * TICK);
    phys2d_event event = PHYS2D_INIT(phys2d_event);
    CHECK_EQUAL(phys2d_event_count(phys2d_level_world(level)), 1);
    CHECK_OK(phys2d_event_get(phys2d_level_world(level), 0, &event));
    double impulse = 8 / (1 + 1.0 / 3 + 1.0 / 4);
    CHECK_TEXT(event.a_name, "a");
    CHECK_NEAR(event.time, 1.89 / 4, 1e-12);
    CHECK_NEAR(event.impulse, impulse, 1e-12);
    CHECK_NEAR(event.point.x, 49.99, 1e-12);
    CHECK_NEAR(scene_motion(level, "rod").spin, -impulse / 4, 1e-12);
    CHECK_NEAR(scene_motion(level, "rod").position.x, 50 + impulse / 3 * (29 * TICK - 1.89 / 4),
               1e-11);
    CHECK_NEAR(scene_stats(level).energy, 8, 1e-11);
}

TEST(elastic_outlines_and_balls_keep_their_energy_through_many_impacts)
{
    phys2d_level *level = scene("world 8 8\ndefault ball bounce=1 friction=0 radius=0.3\n"
                                "segment 1 1 3 2 mass=1 friction=0 velocity=5,3 spin=4\n"
                                "polygon 5 1 7 1 6 3 mass=2 friction=0 velocity=-3,4 spin=-2\n"
                                "chain 1 7 1 5 3 5 3 6 mass=1 friction=0 velocity=2,-6\n"
                                "ball 6 6 velocity=7,2\nball 4 4 velocity=-1,9 mass=0.2");
    double before = scene_stats(level).energy;
    CHECK_AT_LEAST(run_counting(level, 20, PHYS2D_IMPACT), 200);
    CHECK_NEAR(scene_stats(level).energy / before, 1, 1e-6);
}

TEST(rough_outlines_that_collide_keep_momentum_and_angular_momentum)
{
    phys2d_level *level =
        scene("world 1 1 walls=off\n"
              "polygon -3 0 -2 0 -2 1 -3 1 mass=2 bounce=0.5 velocity=4,0 spin=3\n"
              "segment 0 -1 0.5 2 mass=1 bounce=0.5 velocity=-1,0.2");
    phys2d_stats before = scene_stats(level);
    CHECK_AT_LEAST(run_counting(level, 2, PHYS2D_IMPACT), 1);
    phys2d_stats after = scene_stats(level);
    CHECK_NEAR(after.momentum.x, before.momentum.x, 1e-9);
    CHECK_NEAR(after.momentum.y, before.momentum.y, 1e-9);
    CHECK_NEAR(after.angular_momentum, before.angular_momentum, 1e-6);
    CHECK_AT_MOST(after.energy, 0.95 * before.energy);
}

TEST(a_box_dropped_flat_rebounds_level_by_its_bounce)
{
    phys2d_level *level = scene("world 9 9\npolygon 4 1.05 5 1.05 5 2.05 4 2.05 mass=1 bounce=0.5 "
                                "velocity=0,-2 name=box");
    CHECK_EQUAL(run_counting(level, 1, PHYS2D_IMPACT), 1);
    CHECK_NEAR(scene_motion(level, "box").velocity.y, 1, 1e-9);
    CHECK_NEAR(scene_motion(level, "box").spin, 0, 1e-9);
}

static phys2d_level *tower(double size, double pitch, double lift, double top_mass)
{
    struct text text = {0};
    say(&text, "world %g %g gravity=0,-9.81 sleep=off", 10 * size, 20 * size);
    for (int i = 0; i < 10; i++) {
        double x = size * (4.5 + 0.02 * (i % 2)), y = size * (lift + pitch * i);
        say(&text, "polygon %g %g %g %g %g %g %g %g mass=%g radius=%g bounce=0 name=box%d", x, y,
            x + size, y, x + size, y + size, x, y + size, i == 9 ? top_mass : 1, 0.05 * size, i);
    }
    return scene("%s", text.letters);
}

static void check_tower_stands(phys2d_level *level, double size, double seconds)
{
    scene_run(level, seconds);
    CHECK_NEAR(scene_motion(level, "box9").position.x, 5.02 * size, 0.02 * size);
    CHECK_NEAR(scene_motion(level, "box9").position.y, 10.45 * size, 0.01 * size);
    CHECK_AT_MOST(top_speed(level), 1e-3 * size);
}

TEST(ten_boxes_stack_and_come_to_rest_at_any_size)
{
    check_tower_stands(tower(1, 1.11, 0.06, 1), 1, 8);
    check_tower_stands(tower(0.02, 1.11, 0.06, 1), 0.02, 2);
    check_tower_stands(tower(50, 1.101, 0.051, 1), 50, 8);
}

TEST(a_stack_bears_a_box_a_hundred_times_as_heavy)
{
    check_tower_stands(tower(1, 1.1, 0.05, 100), 1, 8);
}

TEST(boxes_laid_flush_on_each_other_ease_apart_into_a_stack)
{
    check_tower_stands(tower(1, 1, 0, 1), 1, 10);
}

/* Gravity leans by atan(1/2), which makes the floor a slope. */
static phys2d_level *box_on_a_slope(double friction)
{
    return scene("world 99 9 gravity=4,-8 sleep=off\n"
                 "polygon 1 0.05 3 0.05 3 1.05 1 1.05 mass=5 friction=%g name=box",
                 friction);
}

TEST(a_box_holds_on_a_slope_without_creeping)
{
    phys2d_level *level = box_on_a_slope(0.52);
    scene_run(level, 1);
    double settled = scene_motion(level, "box").position.x;
    CHECK_NEAR(settled, 2, 1e-3);
    scene_run(level, 20);
    CHECK_NEAR(scene_motion(level, "box").position.x, settled, 1e-9);
}

TEST(a_box_slides_down_a_steeper_slope_by_coulombs_law)
{
    phys2d_level *level = box_on_a_slope(0.3);
    scene_run(level, 3);
    CHECK_NEAR(scene_motion(level, "box").velocity.x, 3 * (4 - 0.3 * 8), 1e-3);
}

TEST(a_box_slides_over_seams_without_a_bump)
{
    phys2d_level *level = scene("world 40 9 gravity=0,-9.81\nchain 0 1 5 1 6 1 9.3 1 14 1 40 1\n"
                                "polygon 1 1.05 2 1.05 2 2.05 1 2.05 mass=1 friction=0 "
                                "velocity=10,0 name=box");
    for (int i = 0; i < 120; i++) {
        scene_run(level, TICK);
        CHECK_NEAR(scene_motion(level, "box").position.y, 1.55, 1e-4);
    }
    CHECK_NEAR(scene_motion(level, "box").velocity.x, 10, 1e-3);
}

TEST(a_rod_hung_by_its_end_from_the_ceiling_swings_as_a_pendulum_two_thirds_as_long)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-9.81\n"
                                "segment 4 9 4 6 mass=1 pivot=4,9 spin=0.01 name=rod");
    scene_run(level, 10);
    double rate = sqrt(G / 2);
    CHECK_NEAR(scene_motion(level, "rod").angle, 0.01 / rate * sin(10 * rate), 1e-6);
}

static phys2d_level *seesaw(double mass)
{
    return scene("world 10 9 gravity=0,-9.81\npolygon 4.5 0 5.5 0 5 1\n"
                 "segment 1 1 9 1 mass=4 pivot=5,1 name=plank\ndefault ball rolling=0.5\n"
                 "ball 2 1.55 mass=1\nball 6 1.55 mass=%g",
                 mass);
}

TEST(a_seesaw_on_its_trestle_balances_by_the_law_of_the_lever)
{
    phys2d_level *even = seesaw(3), *uneven = seesaw(3.3);
    scene_run(even, 1);
    scene_run(uneven, 1);
    CHECK_NEAR(scene_motion(even, "plank").angle, 0, 1e-3);
    CHECK_BETWEEN(scene_motion(uneven, "plank").angle, -0.06, -0.03);
}

TEST(a_hollow_polygon_keeps_the_balls_inside_it_however_it_is_thrown)
{
    phys2d_level *level =
        scene("world 12 12 gravity=0,-9.81\n"
              "polygon 4 4 7 4 7 7 4 7 mass=1 bounce=0.5 velocity=300,170 spin=90 "
              "name=cage\ngrid 5 5 2 2 radius=0.1 pitch=1 name=b");
    const char *names[] = {"b.0", "b.1", "b.2", "b.3"};
    for (int i = 0; i < 120; i++) {
        run_uncrossed(level, TICK);
        phys2d_motion cage = scene_motion(level, "cage");
        phys2d_vec ball = scene_motion(level, names[i % 4]).position;
        double x = ball.x - cage.position.x, y = ball.y - cage.position.y;
        CHECK_NEAR(x * cos(cage.angle) + y * sin(cage.angle), 0, 1.5);
        CHECK_NEAR(y * cos(cage.angle) - x * sin(cage.angle), 0, 1.5);
    }
}

TEST(a_rod_of_no_thickness_stays_behind_a_fence_at_any_speed_and_spin)
{
    for (int power = 0; power <= 4; power++) {
        double speed = pow(10, power);
        phys2d_level *level =
            scene("world 20 10 gravity=0,-9.81\nsegment 10 0 10 10\nsegment 7 5 9 5.3 "
                  "mass=1 radius=0 bounce=0.5 velocity=%g,0 spin=%g name=rod",
                  speed, 10 * speed);
        run_uncrossed(level, 2);
        CHECK_AT_MOST(scene_motion(level, "rod").position.x, 10);
    }
}

TEST(a_motor_bats_an_elastic_rod_away_at_twice_its_speed)
{
    phys2d_level *level = scene("world 1000 10\nsegment 2 1 2 9 velocity=100,0\n"
                                "segment 10 4 10 6 mass=1 name=rod");
    scene_run(level, 0.5);
    CHECK_NEAR(scene_motion(level, "rod").velocity.x, 200, 1e-6);
}

TEST(a_box_crushed_against_a_wall_slips_through_the_motor_not_the_wall)
{
    phys2d_level *level = scene("world 10 10\nsegment 6 1 6 9 velocity=3,0\n"
                                "polygon 8 4 9 4 9 5 8 5 mass=1 bounce=0 name=box");
    for (int i = 0; i < 150; i++) {
        scene_run(level, TICK);
        CHECK_BETWEEN(scene_motion(level, "box").position.x, 0.5, 9.5);
    }
}

TEST(a_table_brakes_a_sliding_box_to_a_true_stop)
{
    phys2d_level *level = scene("world 20 9 floor=0.2\n"
                                "polygon 1 4 2 4 2 5 1 5 mass=3 velocity=4,0 spin=1 name=box");
    scene_run(level, 3);
    CHECK_NEAR(scene_motion(level, "box").position.x, 1.5 + 16 / (2 * 0.2 * G), 1e-4);
    CHECK_EQUAL(top_speed(level), 0);
    CHECK_EQUAL(scene_motion(level, "box").spin, 0);
}

/* They also touch between their pivots, where a force has no arm. */
TEST(pivoted_rods_that_hang_side_by_side_gain_no_energy_as_they_bind)
{
    for (int run = 0; run < 24; run++) {
        struct text text = {0};
        say(&text, "world 20 20 gravity=0,-9.81");
        for (int i = 0; i < 3; i++)
            say(&text, "segment %g 5 %g 7 radius=0.25 mass=1 pivot=%g,7 friction=0 spin=%g",
                5 + 0.5 * i, 5 + 0.5 * i, 5 + 0.5 * i, i ? 0 : 0.5 + 0.1 * run);
        phys2d_level *level = scene("%s", text.letters);
        const phys2d_stats before = scene_stats(level);
        for (int second = 0; second < 4; second++) {
            scene_run(level, 1);
            CHECK_AT_MOST(scene_stats(level).energy, before.energy + 0.01 * before.kinetic);
        }
    }
}
