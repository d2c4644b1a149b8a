/* Segments that move as they are told, whatever they meet. */
#include "support/probe.h"

TEST(a_motor_keeps_its_course_under_any_load)
{
    phys2d_level *level = scene(SPACE "segment 0 -2 0 2 velocity=3,0 spin=0.1 name=m\n"
                                      "ball 2 0 mass=1e9");
    phys2d_motion m = motion_after(level, 2, "m");
    CHECK_VEC(m.position, 6, 0, 1e-12);
    CHECK_NEAR(m.angle, 0.2, 1e-12);
}

TEST(a_bat_sends_a_resting_ball_off_at_one_plus_the_bounce_times_its_speed)
{
    for (int speed = 3; speed <= 3000; speed *= 10) {
        phys2d_level *level = scene(SPACE "segment 0 -2 0 2 velocity=%d,0\nball 2 0 name=a", speed);
        CHECK_NEAR(await_event(level, PHYS2D_IMPACT, 1).time, 1.5 / speed, 1e-9);
        CHECK_VEC(motion_after(level, 1, "a").velocity, 1.8 * speed, 0, 1e-9);
    }
}

/* The paddle meets the ball 4 m from the pivot, when it has turned through a right angle. */
TEST(a_paddle_strikes_with_the_speed_of_the_point_that_touches)
{
    phys2d_level *level =
        scene(SPACE ELASTIC "segment 0 0 5 0 pivot=0,0 spin=2\nball -0.5 4 name=a");
    CHECK_NEAR(await_event(level, PHYS2D_IMPACT, 1).time, M_PI / 4, 1e-6);
    CHECK_VEC(scene_motion(level, "a").velocity, -2 * 2 * 4, 0, 1e-4);
}

TEST(a_ball_rides_a_lift_up_and_down)
{
    for (int speed = -2; speed <= 2; speed += 4) {
        phys2d_level *level = scene("world 9 9 walls=off gravity=0,-9.81\n"
                                    "segment -2 0 2 0 velocity=0,%d\nball 0 0.5 bounce=0.3 name=a",
                                    speed);
        phys2d_motion a = motion_after(level, 5, "a");
        CHECK_VEC(a.velocity, 0, speed, 1e-4);
        CHECK_VEC(a.position, 0, 0.5 + 5 * speed, 2e-3);
    }
}

TEST(a_belt_drags_a_ball_up_to_a_third_of_its_speed)
{
    phys2d_level *level = scene("world 9 9 walls=off gravity=0,-9.81\n"
                                "segment -50 0 50 0 velocity=3,0\nball 0 0.5 name=a");
    CHECK_NEAR(motion_after(level, 3, "a").velocity.x, 1, 1e-4);
    CHECK_NEAR(scene_motion(level, "a").spin, 4, 1e-3);
}

TEST(a_slow_plough_pushes_a_row_of_balls_before_it)
{
    phys2d_level *level = scene("world 90 9 floor=1\nsegment 1 2 1 6 velocity=0.5,0\n"
                                "grid 2 4 5 1 pitch=1.1 bounce=0 name=row");
    scene_run(level, 10);
    for (int i = 0; i < 5; i++)
        CHECK_VEC(motion_in_grid(level, "row", i).position, 6.5 + i, 4, 0.01);
}

/* Along a smooth rod that turns at ω, r = r0 cosh ωt. */
TEST(a_smooth_ball_slides_out_along_a_turning_arm)
{
    phys2d_level *level = scene(SPACE "segment 0 0 50 0 pivot=0,0 spin=1\n"
                                      "ball 2 0.5 velocity=-0.5,2 bounce=0 friction=0 name=a");
    phys2d_vec at = motion_after(level, 2, "a").position;
    CHECK_NEAR(at.x * cos(2) + at.y * sin(2), 2 * cosh(2), 0.1);
    CHECK_NEAR(at.y * cos(2) - at.x * sin(2), 0.5, 0.01);
}

/* Its distance from the pivot along the arm is cosh(spin t). */
TEST(a_ball_that_a_turning_arm_pushes_in_space_has_no_impacts)
{
    for (int spin = 1; spin <= 4; spin *= 2) {
        phys2d_level *level = scene(SPACE "segment 0 -0.1 20 -0.1 pivot=0,0 spin=%d friction=0\n"
                                          "ball 1 0 radius=0.1 velocity=0,%d name=a",
                                    spin, spin);
        CHECK_VEC(motion_after(level, 3.0 / spin, "a").position, cosh(3) * cos(3), cosh(3) * sin(3),
                  1e-3);
        CHECK_EQUAL(scene_counters(level).impacts, 0);
    }
}

TEST(a_ball_crushed_against_a_wall_slips_through_the_motor)
{
    phys2d_level *level = scene("world 9 9\nsegment 5 0 5 9 velocity=2,0\nball 7 4 name=a");
    run_confined(level, 4);
    CHECK_AT_MOST(scene_stats(level).overlap, 0.02);
}

/* A thin gas in the plane has γ = 2, so its energy times its area stays the same. */
TEST(a_slow_piston_that_halves_a_gas_doubles_its_energy)
{
    phys2d_level *level = scene("world 40 10\n" ELASTIC "segment 20 0 20 10 velocity=-0.1,0\n"
                                "grid 1 1 10 5 radius=0.05 pitch=1.8 scatter=20");
    double before = scene_stats(level).energy;
    scene_run(level, 100);
    CHECK_NEAR(scene_stats(level).energy / before, 2, 0.1);
}

TEST(a_fast_plough_leaves_no_ball_behind)
{
    phys2d_level *level = scene(SPACE "segment 0 -1000 0 1000 velocity=200,0\n"
                                      "grid 1 0 30 10 radius=0.1 pitch=0.21 scatter=0.1 name=g");
    scene_run(level, 1);
    for (int i = 0; i < 300; i++)
        CHECK_AT_LEAST(motion_in_grid(level, "g", i).position.x, 200);
}

TEST(a_fast_drum_keeps_its_balls)
{
    phys2d_level *level = scene("world 40 40 gravity=0,-9.81\n"
                                "polygon 17 17 23 17 23 23 17 23 spin=100\n"
                                "grid 19 19 3 3 radius=0.2 bounce=0 name=g");
    scene_run(level, 2);
    for (int i = 0; i < 9; i++) {
        phys2d_vec place = motion_in_grid(level, "g", i).position;
        CHECK_AT_MOST(hypot(place.x - 20, place.y - 20), hypot(3, 3));
    }
}

/* It turns once a tick, so it points away whenever a tick begins. */
TEST(a_spinning_blade_strikes_a_sleeper_as_soon_as_it_is_in_reach)
{
    phys2d_level *level = scene("world 40 20\nball 20 10\n"
                                "segment 10 10 7 10 pivot=10,10 spin=376.99111843 velocity=1,0");
    CHECK_NEAR(await_event(level, PHYS2D_IMPACT, 10).time, 10 - 3 - 0.5, 1.0 / 60);
}

TEST(a_flap_that_a_motor_presses_against_its_stop_stays_on_its_hinge)
{
    for (int spin = 1; spin <= 2; spin++) {
        phys2d_level *level = scene("world 12 12 gravity=0,-9.81\nsegment 5 2 7 2 mass=1 name=f\n"
                                    "hinge f 5 2 min=0 max=1.6\nsegment 4 0.2 4 7.8 spin=%d",
                                    spin);
        for (int tick = 0; tick < 300; tick++) {
            const phys2d_vec at = motion_after(level, TICK, "f").position;
            CHECK_NEAR(hypot(at.x - 5, at.y - 2), 1, 0.2);
        }
    }
}

TEST(a_lift_carries_a_plank_that_is_free_to_slide_with_it_though_a_heavy_box_crushes_it)
{
    phys2d_level *level = scene(
        "world 60 60 gravity=0,-9.81 walls=off\nsegment -100 10 150 10 velocity=0,2\n"
        "segment 29 10.2 31 10.2 mass=0.05 bounce=0.6 name=plank\nslider plank 0 1\n"
        "polygon 28.8 11.1 29.8 11.1 29.8 11.9 28.8 11.9 filled mass=1000 bounce=0.6 spin=3.2");
    CHECK_NEAR(motion_after(level, 1.5, "plank").position.y, 13.05, 0.05);
}

/* An outline's impacts cost a hundred times a ball's, so it gets far fewer than a ball's 250,000.
 */
TEST(an_elastic_box_that_a_motor_jams_on_its_hinge_soon_stops_bouncing)
{
    phys2d_level *level = scene("world 12 9\narc 3.6 3 1.7 0 3.14 spin=-1\n"
                                "polygon 3.9 0.6 4.9 0.6 4.9 1.6 3.9 1.6 filled radius=0.05 mass=1 "
                                "name=p\nhinge p 4.4 1.1");
    CHECK_VEC(motion_after(level, 1.1, "p").position, 4.4, 1.1, 0.15);
    CHECK_AT_LEAST(scene_counters(level).inelastic_collapses, 1);
    CHECK_AT_MOST(scene_counters(level).impacts, 20000);
}

TEST(a_knot_that_a_turning_motor_crushes_gets_no_spin)
{
    phys2d_level *level =
        scene("world 10 10 gravity=0,-9.81\nsegment 3 0.3 7 0.3 radius=0.1 spin=-2\n"
              "ball 6 0.1 radius=0.1 knot name=a");
    for (int tick = 0; tick < 30; tick++)
        CHECK_EQUAL(motion_after(level, TICK, "a").spin, 0);
    CHECK_AT_LEAST(scene_counters(level).impact_zones, 1);
}

/* The wedge between the paddle and the floor opens by 30 degrees or more, so nothing in it need go
 * faster than twice the paddle's tip, which does 2.25 m/s. */
TEST(a_rough_body_that_a_paddle_pinches_against_the_floor_is_not_shot_out)
{
    static const char *const BODIES[] = {
        "ball 5 0.4 radius=0.4",
        "polygon 4.73 0.03 5.27 0.03 5.27 0.77 4.73 0.77 filled radius=0.03"};
    for (int run = 0; run < 10; run++) {
        phys2d_level *level = scene(
            "world 12 9 gravity=0,-9.81 bounce=0\nsegment 4.5 1.7 7.5 1.7 radius=0.1 spin=1.5\n"
            "%s mass=5 bounce=0 friction=0.64 name=a\nat 0 move a %g 0.4",
            BODIES[run % 2], 5.15 + run % 5 * 0.15);
        for (int tick = 0; tick < 90; tick++)
            CHECK_AT_MOST(speed_of(motion_after(level, TICK, "a")), 2 * 2.25);
    }
}

TEST(a_very_slow_plough_moves_a_light_slab_and_the_tonne_behind_it_on_any_floor)
{
    static const char *const WORLDS[] = {"gravity=0,-9.81 friction=3", "floor=3", ""};
    for (size_t i = 0; i < sizeof WORLDS / sizeof *WORLDS; i++) {
        phys2d_level *level =
            scene("world 9 9 %s\nsegment 1 0.05 1 2 velocity=0.01,0\n"
                  "default polygon filled radius=0.02 bounce=0\n"
                  "polygon 1.02 0.02 1.98 0.02 1.98 0.2 1.02 0.2 mass=1\n"
                  "polygon 2.02 0.02 3.98 0.02 3.98 0.2 2.02 0.2 mass=1000 name=a",
                  WORLDS[i]);
        CHECK_NEAR(motion_after(level, 5, "a").position.x, 3.05, 0.005);
    }
}

TEST(a_motor_that_hardly_moves_stops_a_blow_that_comes_through_a_row_of_balls)
{
    phys2d_level *level = scene("world 10 30\nsegment -50 2 60 2 velocity=0,0.001\n"
                                "grid 5 2.2 1 3 radius=0.2 pitch=0.4 bounce=0 name=g\n"
                                "ball 5 5 bounce=0 velocity=0,-20");
    CHECK_NEAR(motion_after(level, 0.3, "g.0").position.y, 2.2, 0.01);
    CHECK_EQUAL(scene_counters(level).substep_limits, 0);
}

TEST(a_motor_that_yields_to_a_jammed_ball_is_counted)
{
    phys2d_level *level = scene("world 9 9\nsegment 1 1 8 1 velocity=0,-0.1\nball 4 0.5 bounce=0");
    scene_run(level, 1);
    CHECK_AT_LEAST(scene_counters(level).substep_limits, 1);
    CHECK_EQUAL(scene_counters(level).impact_zones, 0);
}
