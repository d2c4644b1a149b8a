/* Motors and brakes that act against what does not give way. */
#include "support/probe.h"

/* It meets what stands at x = 3 after 1 s. */
#define RAM                                                                                        \
    "world 10 10\npolygon 1 4 2 4 2 5 1 5 filled mass=1 bounce=%g name=ram\n"                      \
    "slider ram 1 0 speed=1 force=%g name=rail\n"

static bool add_force(void *sum, const phys2d_contact *contact)
{
    *(double *)sum +=
        fabs(contact->force.x * contact->normal.x + contact->force.y * contact->normal.y);
    return true;
}

static double normal_forces(const phys2d_level *level)
{
    double sum = 0;
    CHECK_OK(phys2d_world_contacts(phys2d_level_world(level), add_force, &sum));
    return sum;
}

TEST(a_stalled_ram_stands_still_and_presses_with_its_whole_force)
{
    static const double FORCES[] = {200, 5000, 50000};
    for (int run = 0; run < 9; run++) {
        const double force = FORCES[run / 3];
        phys2d_level *level = scene(RAM "segment 3 3 3 6", run % 3 / 2.0, force);
        scene_run(level, 2);
        CHECK_NEAR(normal_forces(level), force, 1e-3 * force);
        CHECK_AT_MOST(speed_of(scene_motion(level, "ram")), 1e-5);
        CHECK_EQUAL(scene_counters(level).impact_zones, 0);
    }
}

TEST(a_stalled_arm_presses_with_its_torque_over_its_length)
{
    phys2d_level *level = scene("world 10 10\nsegment 3 5 5 5 mass=1 name=arm\n"
                                "hinge arm 3 5 speed=-2 torque=5000\nball 4.5 4 radius=0.2 fixed");
    scene_run(level, 2);
    const double length = sqrt(1.5 * 1.5 + 1 - 0.25 * 0.25);
    CHECK_NEAR(normal_forces(level), 5000 / length, 5);
}

TEST(a_light_ram_speeds_a_heavy_ball_up_by_its_force_over_their_mass)
{
    phys2d_level *level = scene(RAM "ball 3.5 4.5 mass=9999 name=load", 1.0, 5000.0);
    scene_run(level, 1.1);
    const double before = scene_motion(level, "load").velocity.x;
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "load").velocity.x - before, 0.5, 1e-3);
}

TEST(a_stalled_ram_snaps_only_a_weld_that_is_weaker_than_it)
{
    for (int strength = 2000; strength <= 20000; strength *= 10) {
        phys2d_level *level = scene(RAM "segment 3 3 3 6 mass=1 name=stop\nweld stop strength=%d",
                                    1.0, 5000.0, strength);
        CHECK_EQUAL(run_counting(level, 2, PHYS2D_SNAP), strength < 5000);
    }
}

TEST(a_motor_that_stands_at_its_stop_is_as_a_wall_to_a_ball)
{
    static const char *const MOTORS[] = {"slider f 0 1 speed=1 force=10000 max=0",
                                         "hinge f 4 5 speed=4 torque=5000 max=0",
                                         "hinge f 6 5 speed=-4 torque=5000 min=0"};
    for (size_t i = 0; i < sizeof MOTORS / sizeof *MOTORS; i++) {
        phys2d_level *level = scene("world 10 10\nsegment 4 5 6 5 mass=1 name=f\n%s\n"
                                    "ball 5 6 radius=0.2 bounce=0.9 velocity=0,-2 name=b",
                                    MOTORS[i]);
        scene_run(level, 1);
        CHECK_NEAR(scene_motion(level, "b").velocity.y, 1.8, 1e-4);
    }
}

TEST(a_vice_that_has_stalled_on_a_box_falls_asleep)
{
    phys2d_level *level = scene(RAM "polygon 2.5 4 3.5 4 3.5 5 2.5 5 filled mass=1 radius=0.05\n"
                                    "segment 4 3 4 6",
                                0.0, 10000.0);
    scene_run(level, 4);
    CHECK_EQUAL(scene_stats(level).awake, 0);
    CHECK_NEAR(normal_forces(level), 2 * 10000, 20);
}

TEST(a_ram_pushes_a_box_over_a_rough_floor_in_lasting_contact_and_at_its_own_speed)
{
    for (int mass = 1; mass <= 20; mass += 19) {
        phys2d_level *level = scene(
            "world 10 10 gravity=0,-9.81\npolygon 1 0.1 2 0.1 2 3 1 3 filled mass=1 name=ram\n"
            "slider ram 1 0 speed=0.1 force=50000\n"
            "polygon 2.5 0 4.5 0 4.5 1 2.5 1 filled mass=%d friction=0.3 bounce=0.3",
            mass);
        scene_run(level, 7);
        const double start = scene_motion(level, "ram").position.x;
        CHECK_EQUAL(run_counting(level, 3, PHYS2D_IMPACT), 0);
        CHECK_NEAR(scene_motion(level, "ram").position.x - start, 0.3, 1e-4);
    }
}

/* Pellets of 0.01 kg at 50 m/s come every 2 ms, and press with up to 500 N. */
TEST(a_brake_slips_under_a_hail_of_small_blows_at_any_rate)
{
    for (int rate = 60; rate <= 6000; rate *= 100) {
        phys2d_level *level =
            scene("world 40 20 walls=off rate=%d\nsegment 20 9 20 11 mass=1 name=p\n"
                  "slider p 1 0 force=100\n"
                  "grid 17 10 30 1 radius=0.01 pitch=0.1 mass=0.01 bounce=1 velocity=50,0",
                  rate);
        scene_run(level, 0.05);
        CHECK_AT_LEAST(scene_motion(level, "p").velocity.x, 5);
    }
}

/* The brake takes the energy of the whole fall: F d = M g (1 + d) + m g d. */
TEST(a_hammer_drives_a_light_braked_pile_as_far_as_its_energy_goes)
{
    for (int run = 0; run < 4; run++) {
        const double hammer = run % 2 ? 1000 : 300, brake = run / 2 ? 1e5 : 3e4;
        phys2d_level *level = scene(
            "world 10 10 gravity=0,-9.81\npolygon 4.8 3 5.2 3 5.2 6 4.8 6 filled mass=5 name=a\n"
            "slider a 0 1 force=%g\npolygon 4.5 7 5.5 7 5.5 8 4.5 8 filled mass=%g",
            brake, hammer);
        const double depth = hammer * G / (brake - (hammer + 5) * G);
        CHECK_NEAR(4.5 - motion_after(level, 2, "a").position.y, depth, 0.05 * depth);
    }
}

/* The damper takes the whole momentum: c d = M v. */
TEST(a_damper_behind_a_light_plate_stops_a_wagon_in_the_distance_that_its_momentum_gives)
{
    phys2d_level *level = scene(
        "world 60 10\npolygon 10 5 12 5 12 6 10 6 filled mass=1000 velocity=2,0\n"
        "polygon 12.5 5 12.7 5 12.7 6 12.5 6 filled mass=1 name=a\nslider a 1 0 damping=20000");
    CHECK_NEAR(motion_after(level, 2, "a").position.x - 12.6, 1000 * 2 / 20000.0, 0.002);
}

/* The ball comes at 5 m/s, and leaves at its bounce times that. */
TEST(a_flipper_that_its_motor_holds_against_a_peg_gives_a_full_bounce)
{
    phys2d_level *level =
        scene("world 9 9\nsegment 2 2 4 2 radius=0.1 mass=0.2 name=arm\n"
              "hinge arm 2 2 speed=5 torque=2000\nball 3.9 2.3 radius=0.2 bounce=0 fixed\n"
              "ball 3 5 radius=0.2 mass=0.3 velocity=0,-5 friction=0 name=a");
    CHECK_NEAR(motion_after(level, 0.7, "a").velocity.y, 0.8 * 5, 0.05);
}
