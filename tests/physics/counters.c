/* The counters count what they say, and each fall-back is reached by the scene that it is for. */
#include "support/probe.h"

static uint64_t fall_backs(const phys2d_level *level)
{
    phys2d_counters counters = scene_counters(level);
    return counters.inelastic_collapses + counters.impact_zones + counters.substep_limits +
           counters.crowded_starts;
}

TEST(the_count_of_impacts_is_the_count_of_their_events)
{
    phys2d_level *level = scene("world 20 20\ngrid 1 1 9 9 pitch=2 scatter=8 bounce=1 friction=0");
    CHECK_EQUAL(scene_counters(level).impacts, 0);
    double events = (double)run_counting(level, 2, PHYS2D_IMPACT);
    CHECK_AT_LEAST(events, 100);
    CHECK_EQUAL(scene_counters(level).impacts, events);
    CHECK_EQUAL(fall_backs(level), 0);
}

TEST(a_pendulum_is_one_island_a_tick_with_at_least_one_substep_and_no_fall_back)
{
    phys2d_level *level =
        scene("world 9 9 gravity=0,-9.81\nball 4 7 fixed name=a\nball 6 5 name=b\nlink a b");
    scene_run(level, 1);
    CHECK_EQUAL(scene_counters(level).islands, 60);
    CHECK_AT_LEAST(scene_counters(level).substeps, 60);
    CHECK_EQUAL(fall_backs(level), 0);
}

TEST(a_world_asleep_counts_nothing)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-9.81\nball 4 0.5");
    scene_run(level, 3);
    CHECK_EQUAL(phys2d_world_awake(phys2d_level_world(level)), 0);
    uint64_t substeps = scene_counters(level).substeps;
    scene_run(level, 1);
    CHECK_EQUAL(scene_counters(level).substeps, substeps);
}

TEST(a_light_lossy_ball_between_a_wall_and_a_heavy_one_counts_an_inelastic_collapse)
{
    phys2d_level *level = scene("world 20 9\ndefault ball bounce=0.7 friction=0\nball 0.6 4\n"
                                "ball 3 4 mass=1000 velocity=-20,0");
    scene_run(level, 0.5);
    CHECK_AT_LEAST(scene_counters(level).inelastic_collapses, 1);
}

TEST(a_motor_that_crushes_a_box_against_a_wall_counts_an_impact_zone)
{
    phys2d_level *level = scene("world 20 9\npolygon 0.1 4 1 4 1 5 0.1 5 mass=1\n"
                                "segment 2 2 2 7 velocity=-3,0");
    scene_run(level, 1);
    CHECK_AT_LEAST(scene_counters(level).impact_zones, 1);
}

TEST(a_huge_weight_on_a_light_ball_counts_a_substep_limit)
{
    phys2d_level *level = scene("world 1 9 gravity=0,-9.81 sleep=off\nball 0.5 0.5 mass=0.001\n"
                                "ball 0.5 1.5 mass=1e6");
    scene_run(level, 1);
    CHECK_AT_LEAST(scene_counters(level).substep_limits, 1);
}

TEST(hundreds_of_balls_on_one_spot_count_a_crowded_start)
{
    phys2d_level *level = scene("world 99 99\ngrid 50 50 20 20 pitch=0.001");
    scene_run(level, TICK);
    CHECK_AT_LEAST(scene_counters(level).crowded_starts, 1);
}

/* It turns by a sixth of a circle from one blow to the next. */
TEST(a_rolling_hexagon_has_one_impact_for_each_corner_that_lands)
{
    for (int i = 0; i < 8; i++) {
        const double speed = 3 + 0.1 * i, half = sqrt(0.75);
        phys2d_level *level = scene("world 30 9 gravity=0,-9.81\n"
                                    "polygon 2.5 0.05 3.5 0.05 4 %.17g 3.5 %.17g 2.5 %.17g 2 %.17g "
                                    "filled mass=1 radius=0.05 bounce=0 name=a\n"
                                    "at 0.1 set a velocity=%.17g,%.17g spin=%g",
                                    0.05 + half, 0.05 + 2 * half, 0.05 + 2 * half, 0.05 + half,
                                    speed * (half + 0.05), speed / 2, -speed);
        int impacts = 0;
        while (scene_motion(level, "a").angle > -2.05 * M_PI / 3) {
            impacts += run_counting(level, TICK, PHYS2D_IMPACT);
            CHECK_AT_MOST(phys2d_world_time(phys2d_level_world(level)), 2);
        }
        CHECK_EQUAL(impacts, 2);
    }
}

TEST(the_impacts_in_a_settling_pile_are_in_order_from_tick_to_tick)
{
    for (int seed = 1; seed <= 40; seed++) {
        phys2d_level *level =
            scene("world 3 8 gravity=0,-9.81\n"
                  "grid 0.3 0.3 5 4 radius=0.2 pitch=0.5 scatter=1 seed=%d bounce=0.3",
                  seed);
        const phys2d_world *world = phys2d_level_world(level);
        phys2d_event event = PHYS2D_INIT(phys2d_event);
        double last = 0;
        for (int tick = 0; tick < 60; tick++) {
            scene_run(level, TICK);
            for (size_t i = 0; phys2d_event_get(world, i, &event) == PHYS2D_OK; i++) {
                CHECK_AT_LEAST(event.time, last);
                last = event.time;
            }
        }
        CHECK(last > 0);
    }
}
