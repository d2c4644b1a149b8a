/* Impacts that act through more than the pair that meets: through joints, motors and supports. */
#include "support/check.h"
#include "support/watch.h"

#include <math.h>

#define SPACE "world 40 20 gravity=0,0\n"
#define ROOM "world 20 20 gravity=0,-9.81\n"

TEST(a_jointed_body_that_lands_on_two_feet_bounces_level)
{
    for (int quarters = 0; quarters <= 4; quarters++) {
        const double bounce = quarters / 4.0;
        phys2d_level *level = scene(
            SPACE
            "default ball bounce=%g velocity=0,-3\nball 5 2 name=a\nball 8 2 name=b\n"
            "segment 5 2 8 2 mass=20 velocity=0,-3 name=cart\nhinge a cart 5 2\nhinge b cart 8 2",
            bounce);
        scene_run(level, 1);
        CHECK_NEAR(scene_motion(level, "cart").velocity.y, 3 * bounce, 1e-6);
        CHECK_NEAR(scene_motion(level, "cart").spin, 0, 1e-6);
    }
}

TEST(a_joint_or_link_that_is_strong_enough_leaves_a_bounce_as_it_is)
{
    static const char *const joints[] = {"weld a b", "link a b", "hinge a b 5 2.5"};
    for (size_t i = 0; i < 3 * sizeof joints / sizeof *joints; i++) {
        const double bounce = (double)(i % 3) / 2;
        phys2d_level *level = scene(SPACE "default ball bounce=%g velocity=0,-3\nball 5 2 name=a\n"
                                          "ball 5 3.2 mass=5 name=b\n%s strength=1e5",
                                    bounce, joints[i / 3]);
        CHECK_EQUAL(run_counting(level, 1, PHYS2D_SNAP), 0);
        CHECK_NEAR(scene_motion(level, "b").velocity.y, 3 * bounce, 1e-6);
    }
}

/* Stopping 5 kg from 3 m/s in 4 ms takes 3,750 N. */
TEST(a_weld_that_is_too_weak_for_a_blow_snaps)
{
    phys2d_level *level = scene(SPACE "default ball bounce=0 velocity=0,-3\nball 5 2 name=a\n"
                                      "ball 5 4 mass=5 name=b\nweld a b strength=1000");
    CHECK_EQUAL(run_counting(level, 0.6, PHYS2D_SNAP), 1);
}

TEST(an_arm_is_rigid_to_a_blow_only_if_its_motor_is_strong_enough)
{
    static const char arm[] =
        SPACE "segment 5 5 7 5 mass=1 name=arm\nhinge arm 5 5 torque=%g\n"
              "ball 6.5 7 radius=0.2 bounce=0.5 friction=0 velocity=0,-3 name=b";
    phys2d_level *strong = scene(arm, 1e5), *weak = scene(arm, 1e-6), *loose = scene(arm, 0.0);
    scene_run(strong, 0.7);
    scene_run(weak, 0.7);
    scene_run(loose, 0.7);
    CHECK_NEAR(scene_motion(strong, "b").velocity.y, 1.5, 1e-6);
    CHECK_NEAR(scene_motion(weak, "b").velocity.y, scene_motion(loose, "b").velocity.y, 1e-6);
    CHECK_AT_MOST(scene_motion(weak, "b").velocity.y, -1);
}

TEST(heavy_clay_does_not_rebound_from_a_light_stack)
{
    for (int height = 1; height <= 4; height++) {
        for (int mass = 3; mass <= 30; mass *= 3) {
            struct text text = {0};
            for (int i = 0; i < height; i++)
                say(&text, "ball 10 %g bounce=0\n", 0.5 + i);
            phys2d_level *level = scene(ROOM "%sball 10 %g mass=%d bounce=0 name=clay",
                                        text.letters, height + 3.5, mass);
            scene_run(level, sqrt(2 * 3 / G) + 2 * TICK);
            for (int tick = 0; tick < 30; tick++) {
                CHECK_NEAR(scene_motion(level, "clay").position.y, height + 0.5, 0.005);
                scene_run(level, TICK);
            }
        }
    }
}

/* Angular momentum about the hinge is kept, and the three bodies turn as one. The plank is a rod of
 * 1 kg and 4 m, and both arms are 1.5 m. Until the tick ends the weights act too, and the turning
 * plank lifts both balls, whose centres are 0.25 m above its axis. */
TEST(a_catapult_of_clay_throws_at_the_speed_that_angular_momentum_gives)
{
    for (int mass = 1; mass <= 25; mass *= 5) {
        phys2d_level *level = scene(
            ROOM "segment 5 3 9 3 mass=1 friction=0 name=plank\nhinge plank 7 3 max=0\n"
                 "default ball radius=0.2 bounce=0\nball 5.5 3.25 name=shot\nball 8.5 8 mass=%d",
            mass);
        const double speed = sqrt(2 * G * 4.75), since = ceil(speed / G / TICK) * TICK - speed / G;
        scene_run(level, speed / G + since);
        const double total = mass + 1 + 16.0 / 12 / (1.5 * 1.5), together = mass * speed / total,
                     lift = 0.25 * since * together * together / (1.5 * 1.5);
        CHECK_NEAR(scene_motion(level, "shot").velocity.y,
                   together + (mass - 1) * (G * since + lift) / total + lift, 0.01 * together);
    }
}

TEST(a_trapdoor_that_rests_on_its_hinged_end_bounces_on_the_other)
{
    for (int tilt = 1; tilt <= 8; tilt++) {
        phys2d_level *level = scene(
            ROOM "segment 5 0.05 %g 2.05 mass=2 bounce=1 friction=0 name=door\nhinge door 5 0.05",
            5 + 0.1 * tilt);
        const double energy = scene_stats(level).energy;
        scene_run(level, 3);
        CHECK_NEAR(scene_stats(level).energy, energy, 1e-3 * energy);
    }
}

TEST(a_blow_on_a_slipping_brake_gives_no_energy)
{
    phys2d_level *level = scene(
        "world 20 20 walls=off rate=1000\nsegment 8 10 12 10 mass=1 bounce=1 friction=0 spin=20 "
        "name=a\n"
        "hinge a 10 10 torque=500\nball 11.5 10.255 radius=0.2 mass=0.02 bounce=1 friction=0");
    const double energy = scene_stats(level).energy;
    CHECK_OK(phys2d_level_step(level));
    CHECK_AT_LEAST(scene_counters(level).impacts, 1);
    CHECK_AT_MOST(scene_stats(level).energy, energy);
}

TEST(a_motor_that_folds_a_loop_onto_itself_causes_few_impacts)
{
    phys2d_level *level =
        scene("world 12 13 walls=off\ndefault segment bounce=1 friction=0\n"
              "segment 1.1 8.4 1.3 9.5 mass=1 name=a\nsegment 1.3 9.5 3 9.8 mass=0.5 name=b\n"
              "segment 3 9.8 3.1 8.4 mass=0.5 name=c\nsegment 3.1 8.4 1.1 8.4 mass=0.1 name=d\n"
              "hinge a d 1.1 8.4 speed=2 torque=500\nhinge b a 1.3 9.5\nhinge c b 3 9.8\nhinge d c "
              "3.1 8.4");
    run_uncrossed(level, 3);
    CHECK_EQUAL(scene_counters(level).impact_zones, 0);
    CHECK_EQUAL(scene_counters(level).inelastic_collapses, 0);
}

/* It is an elastic impact of 1 kg at 5 m/s on 2 kg. */
TEST(a_weak_link_passes_on_a_blow_that_compresses_it)
{
    phys2d_level *level = scene(
        SPACE "default ball bounce=1 friction=0 radius=0.3\nball 2 5 velocity=5,0 name=striker\n"
              "ball 4 5 name=a\nball 6 5 name=b\nlink a b strength=100");
    scene_run(level, 0.5);
    CHECK_NEAR(scene_motion(level, "striker").velocity.x, -5.0 / 3, 1e-6);
    CHECK_NEAR(scene_motion(level, "b").velocity.x, 10.0 / 3, 1e-6);
}
