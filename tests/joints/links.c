/* Pendulums, springs and links that snap. */
#include "support/check.h"
#include "support/watch.h"

#include <math.h>

static const double tau = 6.283185307179586;

static phys2d_level *pendulum(double size, double far)
{
    return scene("world 1 1 walls=off gravity=0,-9.81\n"
                 "ball %.17g %.17g radius=%g fixed name=hook\n"
                 "ball %.17g %.17g radius=%g name=bob\nlink hook bob name=arm radius=%g",
                 far, far, 0.1 * size, far + 3 * size, far, 0.2 * size, 0.05 * size);
}

static double drift_of_energy(double size, double far, double seconds)
{
    phys2d_level *level = pendulum(size, far);
    scene_run(level, seconds);
    phys2d_motion bob = scene_motion(level, "bob");
    CHECK_NEAR(hypot(bob.position.x - far, bob.position.y - far), 3 * size, 1e-4 * size);
    return (pow(speed_of(bob), 2) / (2 * G) + bob.position.y - far) / (3 * size);
}

TEST(a_pendulum_keeps_its_energy_for_a_minute)
{
    CHECK_NEAR(drift_of_energy(1, 0, 60), 0, 1e-3);
}

TEST(a_pendulum_keeps_its_energy_at_any_size_and_far_from_the_origin)
{
    CHECK_NEAR(drift_of_energy(0.02, 0, 10), 0, 0.01);
    CHECK_NEAR(drift_of_energy(100, 0, 10), 0, 1e-3);
    CHECK_NEAR(drift_of_energy(1, 1e7, 10), 0, 1e-3);
}

TEST(a_link_at_the_foot_of_a_level_swing_carries_three_weights)
{
    phys2d_level *level = pendulum(1, 0);
    double most = 0;
    for (int i = 0; i < 120; i++) {
        scene_run(level, TICK);
        most = fmax(most, scene_motion(level, "arm").tension);
    }
    CHECK_NEAR(most, 3 * G, 0.05);
}

TEST(a_small_swing_takes_two_pi_root_l_over_g)
{
    double length = G / pow(tau / 2, 2);
    phys2d_level *level = scene("world 9 9 gravity=0,-9.81\nball 4 8 radius=0.1 fixed name=hook\n"
                                "ball 4 %.17g radius=0.1 velocity=0.05,0 name=bob\nlink hook bob",
                                8 - length);
    scene_run(level, 10);
    CHECK_NEAR(scene_motion(level, "bob").position.x, 4, 1e-4);
    CHECK_NEAR(scene_motion(level, "bob").velocity.x, 0.05, 1e-5);
}

TEST(a_double_pendulum_keeps_its_energy)
{
    phys2d_level *level =
        scene("world 20 20 gravity=0,-9.81\nball 10 10 radius=0.1 fixed name=hook\n"
              "ball 12.5 10 radius=0.1 name=a\nball 14 10 radius=0.1 name=b\n"
              "link hook a ghost\nlink a b ghost");
    double before = scene_stats(level).energy;
    scene_run(level, 30);
    CHECK_NEAR(scene_stats(level).energy, before, 0.01 * 6 * G);
}

TEST(a_spinning_dumbbell_keeps_its_momentum_and_its_spin)
{
    phys2d_level *level =
        scene("world 1 1 walls=off\nball 0 0 radius=0.1 velocity=1,-3 name=a\n"
              "ball 2 0 radius=0.1 mass=3 velocity=1,1 name=b\nlink a b name=bar");
    scene_run(level, 10);
    CHECK_NEAR(scene_stats(level).momentum.x, 4, 1e-9);
    CHECK_NEAR(scene_stats(level).momentum.y, 0, 1e-9);
    CHECK_NEAR(scene_motion(level, "bar").spin, 2, 1e-4);
}

static phys2d_level *spring(const char *options)
{
    return scene("world 10 10 sleep=off\nball 2 5 radius=0.1 fixed name=hook\n"
                 "ball 6 5 radius=0.1 name=a\nlink hook a length=3 %s",
                 options);
}

TEST(a_spring_swings_with_its_period_and_keeps_its_amplitude)
{
    phys2d_level *level = spring("stiffness=100");
    scene_run(level, 10);
    CHECK_NEAR(scene_motion(level, "a").position.x, 5 + cos(100), 1e-3);
    CHECK_NEAR(scene_motion(level, "a").velocity.x, -10 * sin(100), 1e-2);
}

TEST(a_damped_spring_dies_away_at_half_its_damping_over_its_mass)
{
    phys2d_level *level = spring("stiffness=101 damping=2");
    scene_run(level, 2);
    CHECK_NEAR(scene_motion(level, "a").position.x, 5 + exp(-2) * (cos(20) + sin(20) / 10), 2e-3);
}

TEST(a_spring_too_stiff_to_follow_settles_at_its_length)
{
    phys2d_level *level = spring("stiffness=1e15");
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "a").position.x, 5, 1e-6);
    CHECK_NEAR(speed_of(scene_motion(level, "a")), 0, 1e-6);
}

TEST(a_link_snaps_above_its_strength_and_holds_below_it)
{
    phys2d_level *level = scene("world 9 99 gravity=0,-9.81\ndefault ball radius=0.1\n"
                                "ball 2 98 fixed name=p\nball 2 96 name=a\nlink p a strength=9.7\n"
                                "ball 6 98 fixed name=q\nball 6 96 name=b\nlink q b strength=9.9");
    CHECK_EQUAL(run_counting(level, 2, PHYS2D_SNAP), 1);
    CHECK_NEAR(scene_motion(level, "a").velocity.y, -2 * G, 0.3);
    CHECK_NEAR(scene_motion(level, "b").position.y, 96, 1e-6);
}

TEST(a_weak_link_barely_slows_the_heavy_ball_that_snaps_it)
{
    phys2d_level *level = scene("world 9 99\nball 2 98 radius=0.1 fixed name=hook\n"
                                "ball 2 96 mass=100 velocity=0,-5 name=a\nlink hook a strength=10");
    CHECK_EQUAL(run_counting(level, 1, PHYS2D_SNAP), 1);
    CHECK_NEAR(scene_motion(level, "a").velocity.y, -5, 0.01);
}

TEST(a_ghost_link_hits_nothing_and_a_solid_one_bounces_a_ball_back)
{
    for (int ghost = 0; ghost < 2; ghost++) {
        phys2d_level *level = scene("world 20 9\ndefault ball radius=0.1 bounce=1 friction=0\n"
                                    "ball 5 2 name=a\nball 5 6 name=b\nlink a b %s\n"
                                    "ball 3 4 velocity=3,0 name=shot",
                                    ghost ? "ghost" : "");
        scene_run(level, 1);
        CHECK_NEAR(scene_motion(level, "shot").velocity.x, ghost ? 3 : -1, 1e-9);
        CHECK_NEAR(scene_motion(level, "a").velocity.x, ghost ? 0 : 2, 1e-9);
    }
}

TEST(a_hanging_cradle_passes_on_as_many_balls_as_were_lifted)
{
    for (int lifted = 1; lifted <= 3; lifted++) {
        struct text text = {0};
        say(&text, "world 20 10 gravity=0,-9.81");
        for (int i = 0; i < 5; i++)
            say(&text,
                "ball %d 9 radius=0.1 fixed name=h%d\nlink h%d b%d\n"
                "ball %d %.17g bounce=1 friction=0 name=b%d",
                8 + i, i, i, i, i < lifted ? 6 + i : 8 + i, i < lifted ? 9 - sqrt(12) : 5, i);
        phys2d_level *level = scene("%s", text.letters);
        scene_run(level, 2.05);
        const char *names[] = {"b0", "b1", "b2", "b3", "b4"};
        for (int i = 0; i < 5; i++)
            CHECK_NEAR(scene_motion(level, names[i]).position.x - 8 - i, i < 5 - lifted ? 0 : 2,
                       5e-3);
    }
}

/* The balls at rest fall asleep between blows, and drift apart by nanometres, so that a blow often
 * passes along the row just as an interval of the solver ends. */
TEST(a_desk_cradle_keeps_its_energy_for_a_minute)
{
    for (int run = 0; run < 8; run++) {
        const double length = run % 2 ? 0.3 : 0.125, angle = 0.3;
        struct text text = {0};
        say(&text, "world 1.2 1 gravity=0,-9.81 rate=%d", 60 << run / 2);
        for (int i = 0; i < 5; i++)
            say(&text,
                "ball %.17g 0.8 radius=0.002 fixed name=h%d\nlink h%d b%d radius=0.001\n"
                "ball %.17g %.17g radius=0.01 mass=0.05 bounce=1 friction=0 name=b%d",
                0.5 + 0.02 * i, i, i, i, i ? 0.5 + 0.02 * i : 0.5 - length * sin(angle),
                0.8 - length * (i ? 1 : cos(angle)), i);
        phys2d_level *level = scene("%s", text.letters);
        const double before = scene_stats(level).energy,
                     swing = 0.05 * G * length * (1 - cos(angle));
        scene_run(level, 60);
        CHECK_NEAR(scene_stats(level).energy, before, 0.002 * swing);
    }
}

TEST(an_elastic_ball_bounces_off_a_hanging_one_as_off_a_peg)
{
    phys2d_level *level = scene("world 9 9\ndefault ball bounce=1 friction=0\n"
                                "ball 4 8 radius=0.1 fixed name=hook\nball 4 5 name=bob\n"
                                "link hook bob\nball 4 2 velocity=0,4 name=shot");
    scene_run(level, 0.75);
    CHECK_NEAR(scene_motion(level, "shot").velocity.y, -4, 1e-9);
    CHECK_NEAR(scene_motion(level, "shot").position.y, 3, 1e-9);
}

TEST(a_falling_rope_has_the_same_bits_beside_a_far_pivoted_bar)
{
    const char *rope = "world 100 100 gravity=0,-9.81 walls=off\n"
                       "rope 10 90 14 91 links=8 pin=none name=r\nat 0 kick r.0 3 7";
    phys2d_level *alone = scene("%s", rope);
    phys2d_level *beside = scene("%s\nsegment 80 50 82 50 mass=1 pivot=80,50", rope);
    scene_run(alone, 1);
    scene_run(beside, 1);
    CHECK(scene_motion(alone, "r.3").position.x == scene_motion(beside, "r.3").position.x);
    CHECK(scene_motion(alone, "r.3").position.y == scene_motion(beside, "r.3").position.y);
}
