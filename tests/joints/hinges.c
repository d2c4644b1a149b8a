/* Hinges: swinging, limits, motors, springs, closed loops and impacts. */
#include "support/check.h"
#include "support/watch.h"

#include <math.h>

#define EARTH "world 20 20 gravity=0,-9.81\n"
#define IDEAL "bounce=1 friction=0"

/* m: the most by which any joint has come apart. */
static double worst_gap(const phys2d_level *level)
{
    double worst = 0;
    for (struct visit visit = {0}; next_body(level, &visit);)
        worst = fmax(worst, hypot(visit.body.gap.x, visit.body.gap.y));
    return worst;
}

/* Runs for a time, and fails if the energy ever drifts or a joint opens by more than is given. */
static void run_lossless(phys2d_level *level, double seconds, double joules, double metres)
{
    double before = scene_stats(level).energy;
    for (int i = 0; i < 10 * seconds; i++) {
        scene_run(level, 0.1);
        CHECK_NEAR(scene_stats(level).energy, before, joules);
        CHECK_AT_MOST(worst_gap(level), metres);
    }
}

TEST(a_rod_that_falls_from_level_spins_at_root_3g_over_l_and_pulls_with_five_halves_its_weight)
{
    phys2d_level *level = scene("world 20 20 gravity=0,-9.81 rate=600\n"
                                "segment 5 9 7 9 mass=3 name=rod\nhinge rod 5 9 name=pin");
    double spin = 0, force = 0;
    for (int i = 0; i < 600; i++) {
        scene_run(level, 1.0 / 600);
        spin = fmax(spin, -scene_motion(level, "pin").spin);
        force = fmax(force, scene_motion(level, "pin").tension);
    }
    CHECK_NEAR(spin, sqrt(3 * G / 2), 1e-4);
    CHECK_NEAR(force, 2.5 * 3 * G, 0.01);
}

TEST(a_double_pendulum_keeps_its_energy_at_any_size_and_far_from_the_origin)
{
    static const double cases[][2] = {{1, 0}, {0.05, 0}, {100, 0}, {1, 1e6}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double size = cases[i][0], x = cases[i][1];
        phys2d_level *level =
            scene("world 1 1 walls=off gravity=0,-9.81\ndefault segment mass=1 radius=%g\n"
                  "segment %.17g 0 %.17g 0 name=a\nsegment %.17g 0 %.17g 0 name=b\n"
                  "hinge a %.17g 0\nhinge a b %.17g 0",
                  size / 20, x, x + size, x + size, x + 2 * size, x, x + size);
        run_lossless(level, 20 * sqrt(size), 2e-3 * 2 * G * size, 2e-4 * size);
    }
}

TEST(a_motor_gains_its_torque_over_the_inertia_each_second_up_to_its_speed)
{
    phys2d_level *level =
        scene("world 9 9\nball 5 5 radius=1 mass=2 name=a\nhinge a 5 5 speed=3 torque=2");
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "a").spin, 2, 1e-5);
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "a").spin, 3, 1e-5);
}

TEST(a_motor_between_two_free_discs_makes_no_angular_momentum)
{
    phys2d_level *level = scene("world 9 9\nball 5 5 radius=1 mass=2 name=a\n"
                                "ball 5 5 radius=1 mass=6 name=b\nhinge a b 5 5 speed=4 torque=9");
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "a").spin, 3, 1e-5);
    CHECK_NEAR(scene_motion(level, "b").spin, -1, 1e-5);
}

/* The rod's weight has a torque of 9.81 N m, and its inertia about the pin is 4/3 kg m². */
TEST(a_brake_holds_what_is_within_its_torque_and_slips_under_more)
{
    static const char text[] = EARTH "segment 5 9 7 9 mass=1 name=rod\nhinge rod 5 9 torque=%g";
    phys2d_level *strong = scene(text, 10.0), *weak = scene(text, 9.0);
    scene_run(strong, 5);
    scene_run(weak, 0.2);
    CHECK_NEAR(scene_motion(strong, "rod").angle, 0, 1e-5);
    CHECK_EQUAL(scene_stats(strong).awake, 0);
    CHECK_NEAR(scene_motion(weak, "rod").spin, -0.2 * (G - 9) * 3 / 4, 1e-3);
}

TEST(a_hinge_never_passes_its_limits_however_fast_it_turns)
{
    for (int spin = -300; spin <= 300; spin += 200) {
        phys2d_level *level = scene(
            "world 9 9\nball 5 5 spin=%d name=a\nhinge a 5 5 min=-0.3 max=0.7 name=pin", spin);
        for (int i = 0; i < 10; i++) {
            scene_run(level, TICK);
            CHECK_BETWEEN(scene_motion(level, "pin").angle, -0.3 - 1e-4, 0.7 + 1e-4);
        }
        CHECK_NEAR(scene_motion(level, "pin").angle, spin < 0 ? -0.3 : 0.7, 0.01);
    }
}

TEST(a_torsion_spring_swings_at_root_k_over_i_and_damping_slows_a_disc_exponentially)
{
    phys2d_level *level = scene("world 9 9\ndefault ball radius=1 mass=2 spin=3\n"
                                "ball 2 5 name=a\nhinge a 2 5 stiffness=9\n"
                                "ball 6 5 name=b\nhinge b 6 5 damping=0.5");
    scene_run(level, 2);
    CHECK_NEAR(scene_motion(level, "a").angle, sin(3 * 2), 1e-4);
    CHECK_NEAR(scene_motion(level, "b").spin, 3 * exp(-1), 1e-3);
    CHECK_NEAR(scene_stats(level).energy, 4.5 + 4.5 * exp(-2), 1e-3);
}

TEST(a_spring_too_stiff_for_the_substeps_settles)
{
    phys2d_level *level =
        scene("world 9 9\nball 5 5 name=a\nhinge a 5 5 angle=0.5 stiffness=1e18 name=pin");
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "pin").angle, 0, 1e-6);
}

/* With three cranks, one hinge is redundant. The bar does not turn, so all is one pendulum. */
TEST(a_parallelogram_of_hinges_swings_as_one_pendulum_with_two_cranks_or_three)
{
    for (int cranks = 2; cranks <= 3; cranks++) {
        struct text text = {0};
        say(&text, EARTH "segment 5.6 9.2 11.6 9.2 mass=2 name=bar\n");
        for (int i = 0; i < cranks; i++) {
            double x = 5 + 6.0 * i / (cranks - 1);
            say(&text,
                "segment %g 10 %g 9.2 mass=1 name=c%d\nhinge c%d %g 10\nhinge c%d bar %g 9.2\n", x,
                x + 0.6, i, i, x, i, x + 0.6);
        }
        phys2d_level *level = scene("%s", text.letters);
        double fastest = 0;
        for (int i = 0; i < 600; i++) {
            scene_run(level, TICK);
            fastest = fmax(fastest, fabs(scene_motion(level, "c0").spin));
            CHECK_NEAR(scene_motion(level, "bar").angle, 0, 1e-5);
        }
        CHECK_NEAR(fastest, sqrt(2 * (2 + cranks / 2.0) * G * 0.2 / (2 + cranks / 3.0)), 1e-3);
        run_lossless(level, 5, 0.005, 1e-5);
    }
}

/* Along its way the bar has its own mass, and a third of each crank's. */
TEST(a_ball_bounces_exactly_off_a_loop_with_a_redundant_hinge)
{
    struct text text = {0};
    say(&text,
        "world 20 20\nsegment 5 9 11 9 mass=2 name=bar\nball 4 9 velocity=4,0 " IDEAL " name=a");
    for (int x = 6; x <= 10; x += 2)
        say(&text, "segment %d 10 %d 9 mass=1 name=c%d\nhinge c%d %d 10\nhinge c%d bar %d 9", x, x,
            x, x, x, x, x);
    phys2d_level *level = scene("%s", text.letters);
    scene_run(level, 0.2);
    CHECK_NEAR(scene_motion(level, "a").velocity.x, 4 * (1 - 3.0) / (1 + 3), 1e-9);
    CHECK_NEAR(scene_stats(level).energy, 8, 1e-3);
}

TEST(a_spinning_ring_of_rods_keeps_its_energy_and_angular_momentum)
{
    enum { RODS = 8 };
    struct text text = {0};
    say(&text, "world 1 1 walls=off\n");
    for (int i = 0; i < RODS; i++) {
        double from = 2 * M_PI * i / RODS, to = 2 * M_PI * (i + 1) / RODS;
        say(&text,
            "segment %.17g %.17g %.17g %.17g mass=%d spin=2 velocity=%.17g,%.17g name=r%d\n"
            "hinge r%d r%d %.17g %.17g\n",
            cos(from), sin(from), cos(to), sin(to), 1 + i % 2, -sin(from) - sin(to),
            cos(from) + cos(to), i, i, (i + 1) % RODS, cos(to), sin(to));
    }
    phys2d_level *level = scene("%s", text.letters);
    phys2d_stats before = scene_stats(level);
    run_lossless(level, 10, 1e-4 * before.energy, 1e-5);
    CHECK_NEAR(scene_stats(level).angular_momentum / before.angular_momentum, 1, 1e-5);
}

TEST(a_chain_of_light_rods_swings_5000_times_its_mass_and_a_taut_one_holds)
{
    for (int taut = 0; taut < 2; taut++) {
        struct text text = {0};
        say(&text, EARTH "hinge r0 5 19\n");
        for (int i = 0; i < 20; i++) {
            double from = 0.5 * i, to = from + 0.5;
            say(&text, "segment %g %g %g %g mass=0.05 name=r%d\n", taut ? 5 + from : 5,
                taut ? 19 : 19 - from, taut ? 5 + to : 5, taut ? 19 : 19 - to, i);
            if (i > 0)
                say(&text, "hinge r%d r%d %g %g\n", i, i - 1, taut ? 5 + from : 5,
                    taut ? 19 : 19 - from);
        }
        say(&text,
            taut ? "hinge r19 15 19"
                 : "ball 5 9 radius=0.1 mass=5000 velocity=2,0 name=load\nhinge r19 load 5 9");
        phys2d_level *level = scene("%s", text.letters);
        scene_run(level, 3);
        CHECK_AT_MOST(worst_gap(level), 1e-4);
        if (taut)
            CHECK_NEAR(scene_motion(level, "r10").position.y, 19, 0.02);
        else
            CHECK_NEAR(scene_motion(level, "load").position.x, 5 + 2 * sin(3 * sqrt(G / 10)), 0.02);
    }
}

/* The rod has I = 4 about its pin, and so a mass of 4 / 1.5² where it is struck. */
TEST(a_ball_bounces_exactly_off_a_hinged_rod_and_off_one_at_its_limit_as_off_a_wall)
{
    static const char text[] = "world 20 20\nsegment 5 9 7 9 mass=3 name=rod\nhinge rod 5 9 %s\n"
                               "ball 6.5 8 radius=0.1 velocity=0,4 " IDEAL " name=ball";
    phys2d_level *loose = scene(text, "min=0"), *held = scene(text, "max=0");
    double mass = 4 / (1.5 * 1.5);
    CHECK_EQUAL(run_counting(loose, 0.3, PHYS2D_IMPACT), 1);
    CHECK_NEAR(scene_motion(loose, "ball").velocity.y, 4 * (1 - mass) / (1 + mass), 1e-9);
    CHECK_NEAR(scene_motion(loose, "rod").spin, 8 / (1 + mass) / 1.5, 1e-4);
    scene_run(held, 0.3);
    CHECK_NEAR(scene_motion(held, "ball").velocity.y, -4, 1e-6);
    CHECK_NEAR(scene_motion(held, "rod").spin, 0, 1e-6);
}

TEST(elastic_balls_and_a_double_pendulum_keep_their_energy_together)
{
    phys2d_level *level = scene("world 6 6\nsegment 3 3 4 3 mass=2 name=a\n"
                                "segment 4 3 5 3 mass=1 name=b\nhinge a 3 3\nhinge a b 4 3\n"
                                "grid 1 1 5 2 radius=0.2 pitch=1 scatter=3 " IDEAL);
    run_lossless(level, 20, 0.001 * 45, 1e-4);
    CHECK_AT_LEAST(fabs(scene_motion(level, "b").angle), 0.01);
}

TEST(no_fast_ball_passes_through_a_hinged_gate)
{
    for (int speed = 10; speed <= 10000; speed *= 10) {
        phys2d_level *level = scene(
            "world 20 2\nsegment 10 0.1 10 1.9 mass=1 name=gate\nhinge gate 10 0.1 min=0 max=0\n"
            "ball 5 1.3 radius=0.2 velocity=%d,0 name=ball",
            speed);
        for (int i = 0; i < 60; i++) {
            scene_run(level, TICK);
            CHECK_AT_MOST(scene_motion(level, "ball").position.x, 10);
        }
    }
}

TEST(a_rod_that_is_hinged_on_a_wall_swings_freely)
{
    run_lossless(scene(EARTH "segment 5 20 6 19 mass=1 name=a\nhinge a 5 20"), 5, 1e-3, 1e-5);
}

TEST(a_slow_motor_keeps_its_body_awake_and_a_stalled_one_sleeps_until_it_is_set)
{
    phys2d_level *level = scene(EARTH "ball 5 5 name=hand\nhinge hand 5 5 speed=1e-4 torque=1\n"
                                      "ball 9 5 name=a\nhinge a 9 5 speed=9 torque=9 max=1 name=m\n"
                                      "at 5 set m speed=-1");
    scene_run(level, 5);
    CHECK_NEAR(scene_motion(level, "hand").angle, 5e-4, 1e-6);
    CHECK(!scene_motion(level, "a").awake);
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "a").angle, 0, 0.01);
}

/* The ball touches only the lower rod. Both end with the same speed at the pin between them. */
TEST(a_sleeping_mechanism_wakes_whole)
{
    phys2d_level *level =
        scene(EARTH "segment 5 9 5 8 mass=1 name=a\nsegment 5 8 5 7 mass=1 name=b\n"
                    "hinge a 5 9\nhinge a b 5 8\n"
                    "at 3 ball 4 7.6 radius=0.1 velocity=20,0");
    scene_run(level, 3);
    CHECK_EQUAL(scene_stats(level).awake, 0);
    for (int i = 0; i < 10; i++) {
        scene_run(level, TICK);
        CHECK_AT_MOST(worst_gap(level), 1e-3);
    }
    CHECK_AT_LEAST(scene_motion(level, "a").angle, 0.1);
}

TEST(a_hinge_on_a_motor_outline_is_carried_round)
{
    phys2d_level *level = scene("world 20 20\nsegment 8 10 12 10 spin=2 name=arm\n"
                                "ball 12 10 name=a\nhinge a arm 12 10");
    scene_run(level, 3);
    CHECK_NEAR(scene_motion(level, "a").position.x, 10 + 2 * cos(6), 1e-4);
    CHECK_NEAR(scene_motion(level, "a").position.y, 10 + 2 * sin(6), 1e-4);
    CHECK_NEAR(scene_motion(level, "a").spin, 0, 1e-6);
}

TEST(a_hinged_body_that_is_moved_away_comes_back_to_its_pin)
{
    phys2d_level *level = scene("world 20 20\nball 5 5 name=a\nhinge a 5 5\nat 0 move a 9 8");
    scene_run(level, 1);
    CHECK_AT_MOST(worst_gap(level), 1e-6);
    CHECK_AT_MOST(speed_of(scene_motion(level, "a")), 1e-6);
}

TEST(a_car_on_hinged_wheels_drives_at_their_rim_speed)
{
    phys2d_level *level =
        scene("world 99 9 gravity=0,-9.81\nsegment 3.6 0.8 6.4 0.8 mass=10 name=car\n"
              "default ball friction=1 bounce=0\ndefault hinge speed=-8 torque=10\n"
              "ball 4 0.5 name=a\nball 6 0.5 name=b\n"
              "hinge a car 4 0.5\nhinge b car 6 0.5");
    scene_run(level, 5);
    CHECK_NEAR(scene_motion(level, "car").velocity.x, 8 * 0.5, 0.01);
}

TEST(a_hinge_reports_the_centripetal_force_however_far_it_turns_in_a_tick)
{
    phys2d_level *level =
        scene("world 10 10\nsegment 5 5 7 5 mass=3 spin=100 velocity=0,100 name=rod\n"
              "hinge rod 5 5 name=pin");
    scene_run(level, 0.5);
    CHECK_NEAR(scene_motion(level, "pin").tension, 3 * 100 * 100, 30);
}
