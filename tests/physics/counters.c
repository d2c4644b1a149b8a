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
