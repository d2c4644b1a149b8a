/* Sensors, sinks and goals. */
#include "support/probe.h"
#include "world/world.h"

TEST(a_sensor_or_goal_reports_the_moments_of_entering_and_leaving_and_deflects_nothing)
{
    static const char *const roles[] = {"sensor", "goal"};
    for (int i = 0; i < 2; i++) {
        phys2d_level *level =
            scene(SPACE "segment 4 -2 4 2 %s name=gate\nball 0 0 velocity=1.7,0 name=a", roles[i]);
        phys2d_event enter = await_event(level, PHYS2D_ENTER, 3);
        CHECK_NEAR(enter.time, 3.5 / 1.7, 1e-9);
        CHECK_TEXT(enter.a_name, "a");
        CHECK_TEXT(enter.b_name, "gate");
        CHECK_EQUAL(enter.impulse, 0);
        CHECK_NEAR(await_event(level, PHYS2D_LEAVE, 3).time, 4.5 / 1.7, 1e-9);
        CHECK_VEC(scene_motion(level, "a").velocity, 1.7, 0, 0);
    }
}

TEST(a_light_gate_times_a_falling_ball)
{
    phys2d_level *level = scene("world 9 20 gravity=0,-9.81\nball 4 5 radius=1 sensor\nball 4 15");
    CHECK_NEAR(await_event(level, PHYS2D_ENTER, 2).time, sqrt(2 * 8.5 / G), 1e-9);
    CHECK_NEAR(await_event(level, PHYS2D_LEAVE, 2).time, sqrt(2 * 11.5 / G), 1e-9);
}

TEST(a_sensor_sees_a_ball_that_crosses_it_within_one_tick)
{
    const char *text = SPACE "segment 40 -2 40 2 sensor\nball 0 0 radius=0.01 velocity=1e4,0";
    CHECK_NEAR(await_event(scene("%s", text), PHYS2D_ENTER, TICK).time, 39.99e-4, 1e-12);
    CHECK_NEAR(await_event(scene("%s", text), PHYS2D_LEAVE, TICK).time, 40.01e-4, 1e-12);
}

TEST(a_sensor_sees_every_pass_of_a_ball_that_rebounds_within_one_tick)
{
    phys2d_level *level =
        scene("world 11 9\n" ELASTIC "segment 5.5 0 5.5 9 sensor\nball 1 4 velocity=3000,0");
    CHECK_EQUAL(run_counting(level, 1, PHYS2D_ENTER), 300);
}

TEST(a_ball_that_stays_in_a_sensor_takes_no_memory_for_each_impact)
{
    phys2d_level *level =
        scene("world 2 2\n" ELASTIC "ball 1 1 radius=3 sensor\nball 1 1 velocity=9000,0");
    CHECK_EQUAL(run_counting(level, TICK, PHYS2D_IMPACT), 150);
    CHECK_AT_MOST(phys2d_level_world(level)->visits.capacity, 32);
}

TEST(a_ball_enters_a_chain_once_however_many_of_its_edges_it_passes_along)
{
    phys2d_level *level =
        scene(SPACE "chain 2 0 3 0.1 4 0 5 0.1 6 0 sensor\nball 0 0 velocity=4,0");
    CHECK_EQUAL(run_counting(level, 3, PHYS2D_ENTER), 1);
}

TEST(a_ball_that_comes_to_rest_in_a_sensor_never_leaves_it)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-9.81\nball 4 1 radius=2 sensor\n"
                                "ball 4 4 bounce=0.3");
    await_event(level, PHYS2D_ENTER, 1);
    CHECK_EQUAL(run_counting(level, 10, PHYS2D_LEAVE), 0);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

TEST(a_sink_removes_the_ball_that_touches_it_and_spares_a_near_miss)
{
    phys2d_level *level = scene(SPACE "ball 5 0 sink\nball 0 0.999 velocity=900,0 name=hit\n"
                                      "ball 0 -1.001 velocity=900,0 name=miss");
    scene_run(level, 1);
    CHECK(!phys2d_body_find(phys2d_level_world(level), "hit").bits);
    CHECK_VEC(scene_motion(level, "miss").position, 900, -1.001, 1e-9);
}

TEST(a_ball_that_a_sink_has_taken_hits_nothing_behind_it)
{
    phys2d_level *level =
        scene(SPACE "segment 3 -2 3 2 sink\nball 0 0 velocity=900,0\nball 6 0 name=behind");
    CHECK_VEC(motion_after(level, 1, "behind").position, 6, 0, 0);
}

TEST(a_sink_does_not_take_a_ball_through_a_wall)
{
    phys2d_level *level =
        scene(SPACE "segment 3 -2 3 2\nball 5 0 sink\nball 0 0 velocity=900,0 name=a");
    CHECK_NEAR(motion_after(level, 1, "a").velocity.x, -720, 1e-9);
}

TEST(a_sensor_stays_entered_while_a_filled_body_covers_it)
{
    phys2d_level *level =
        scene(SPACE "ball 5 0 sensor radius=0.2\n"
                    "polygon -1 -1 1 -1 1 1 -1 1 filled mass=1 velocity=1,0 spin=1e-6");
    CHECK_NEAR(await_event(level, PHYS2D_ENTER, 9).time, 3.8, 0.01);
    CHECK_NEAR(await_event(level, PHYS2D_LEAVE, 9).time, 6.2, 0.01);
}

TEST(a_body_of_no_thickness_enters_a_thin_sensor_once)
{
    phys2d_level *level = scene(
        SPACE
        "segment 3 -5 4 5 sensor radius=0\nsegment -1 -0.7 1 0.4 radius=0 mass=1 velocity=2.3,0");
    await_event(level, PHYS2D_ENTER, 3);
    CHECK_NEAR(await_event(level, PHYS2D_LEAVE, 3).time, 4.43 / 2.3, 0.001);
}

TEST(a_sharp_box_that_slides_over_a_sensor_on_the_floor_enters_it_once)
{
    phys2d_level *level = scene("world 16 9 gravity=0,-9.81\nsegment 5 0 7 0 sensor\n"
                                "polygon 1 0 2 0 2 1 1 1 filled mass=1 velocity=4,0 friction=0");
    CHECK_EQUAL(run_counting(level, 0.7, PHYS2D_ENTER), 0);
    CHECK_EQUAL(run_counting(level, 1.3, PHYS2D_ENTER), 1);
}

TEST(a_fast_sharp_box_enters_a_line_once_when_its_front_gets_there)
{
    for (int run = 0; run < 12; run++) {
        const double speed = (const double[]){10, 37, 100, 900}[run % 4], front = 7.13 + run * 0.01;
        phys2d_level *level = scene("world 50 20 walls=off\nsegment 10 0 10 20 sensor\n"
                                    "polygon 7 9 %g 9 %g 9.1 7 9.1 filled mass=1 velocity=%g,0",
                                    front, front, speed);
        int entries = 0;
        phys2d_event event = PHYS2D_INIT(phys2d_event);
        for (int tick = 0; tick < 30; tick++) {
            scene_run(level, TICK);
            for (size_t i = 0; phys2d_event_get(phys2d_level_world(level), i, &event) == PHYS2D_OK;
                 i++)
                if (event.kind == PHYS2D_ENTER && entries++ == 0)
                    CHECK_NEAR(event.time * speed, 10 - front, 1e-4);
        }
        CHECK_EQUAL(entries, 1);
    }
}
