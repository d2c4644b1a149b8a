/* Every enter has its leave, even if the body or the sensor is removed in between. */
#include "support/allocations.h"
#include "support/probe.h"

#define ZONE "ball 50 50 radius=3 sensor name=zone\n"

TEST(a_body_removed_in_a_sensor_leaves_it_once_at_that_moment)
{
    static const char *const bodies[] = {"ball 50 50", "segment 49 50 51 50 mass=1"};
    for (int i = 0; i < 2; i++) {
        phys2d_level *level = scene(SPACE ZONE "%s name=a\nat 2 remove a", bodies[i]);
        await_event(level, PHYS2D_ENTER, 1);
        phys2d_event leave = await_event(level, PHYS2D_LEAVE, 3);
        CHECK_NEAR(leave.time, 2, 1e-12);
        CHECK_TEXT(leave.a_name, "a");
        CHECK_TEXT(leave.b_name, "zone");
        CHECK_EQUAL(run_counting(level, 1, PHYS2D_LEAVE), 0);
    }
}

TEST(every_body_in_a_sensor_leaves_it_when_the_sensor_is_removed)
{
    phys2d_level *level = scene(SPACE ZONE "grid 49 49 2 2 pitch=2\nball 9 9\nat 2 remove zone");
    CHECK_EQUAL(run_counting(level, 2, PHYS2D_ENTER), 4);
    CHECK_EQUAL(phys2d_world_awake(phys2d_level_world(level)), 0);
    CHECK_EQUAL(run_counting(level, TICK, PHYS2D_LEAVE), 4);
    CHECK_EQUAL(run_counting(level, 1, PHYS2D_LEAVE), 0);
}

TEST(a_body_and_its_sensor_removed_together_give_one_leave)
{
    phys2d_level *level = scene(SPACE ZONE "ball 50 50 name=a\nat 1 remove zone\nat 1 remove a");
    CHECK_EQUAL(run_counting(level, 2, PHYS2D_LEAVE), 1);
}

TEST(a_leave_keeps_the_name_of_a_body_whose_slot_is_taken_again)
{
    phys2d_level *level =
        scene(SPACE ZONE "ball 50 50 name=a\nat 1 remove a\nat 1 ball 9 9 name=b");
    CHECK_TEXT(await_event(level, PHYS2D_LEAVE, 2).a_name, "a");
}

TEST(a_sink_gives_an_enter_and_no_leave)
{
    const char *text = SPACE "ball 50 50 radius=3 sink\nball 45 50 velocity=5,0";
    CHECK_EQUAL(run_counting(scene("%s", text), 2, PHYS2D_ENTER), 1);
    CHECK_EQUAL(run_counting(scene("%s", text), 2, PHYS2D_LEAVE), 0);
}

TEST(a_ball_that_a_sink_takes_leaves_the_sensor_that_it_was_in)
{
    phys2d_level *level = scene(SPACE ZONE "ball 51 50 sink\nball 45 50 velocity=5,0");
    CHECK_TEXT(await_event(level, PHYS2D_LEAVE, 2).b_name, "zone");
}

TEST(a_removal_that_runs_out_of_memory_changes_nothing)
{
    phys2d_level *level = scene(SPACE ZONE "ball 50 50 name=a");
    phys2d_world *world = phys2d_level_world(level);
    scene_run(level, TICK);
    phys2d_id id = scene_id(level, "a");
    allocations_fail_after(0);
    CHECK_EQUAL(phys2d_body_remove(world, id), PHYS2D_ERR_MEMORY);
    CHECK(allocations_did_fail());
    CHECK_EQUAL(run_counting(level, TICK, PHYS2D_LEAVE), 0);
    CHECK_OK(phys2d_body_remove(world, id));
    CHECK_EQUAL(run_counting(level, TICK, PHYS2D_LEAVE), 1);
}

TEST(a_remove_action_that_runs_out_of_memory_is_performed_by_the_next_step)
{
    static const char *const targets[] = {"g.0", "g"};
    for (int i = 0; i < 2; i++) {
        phys2d_level *level = scene(SPACE ZONE "grid 50 50 1 1 name=g\nat 1 remove %s", targets[i]);
        scene_run(level, 1);
        allocations_fail_after(0);
        CHECK_EQUAL(phys2d_level_step(level), PHYS2D_ERR_MEMORY);
        CHECK(allocations_did_fail());
        CHECK_EQUAL(run_counting(level, TICK, PHYS2D_LEAVE), 1);
    }
}
