/* Motors that drive a body against what does not give way. */
#include "support/check.h"
#include "support/watch.h"

#include <math.h>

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
