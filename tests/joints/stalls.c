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
