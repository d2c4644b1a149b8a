/* A joint that strikes its limit, and the bodies that follow it. */
#include "support/probe.h"

TEST(a_ball_bounces_off_a_plate_that_has_only_just_stopped_at_its_limit)
{
    for (int i = 0; i < 20; i++) {
        phys2d_level *level = scene(
            "world 10 10\nsegment 5 4 5 6 mass=5 name=plate velocity=3,0\nslider plate 1 0 max=%g\n"
            "ball 4.68 5 radius=0.25 bounce=0.8 name=a velocity=3,0",
            0.5 + 0.0025 * i);
        CHECK_NEAR(motion_after(level, 0.4, "a").velocity.x, -0.8 * 3, 1e-6);
    }
}

TEST(clay_that_rides_a_falling_tray_is_not_thrown_up_when_the_tray_stops)
{
    for (int i = 0; i < 40; i++) {
        const double fall = 1 + 0.002 * i;
        phys2d_level *level =
            scene("world 10 10 gravity=0,-9.81\nsegment 4 3 6 3 mass=5 bounce=0 name=tray\n"
                  "slider tray 0 1 min=%g\nball 5 3.3 radius=0.25 bounce=0 name=a",
                  -fall);
        CHECK_NEAR(motion_after(level, 0.5, "a").velocity.y, 0, 0.01 * sqrt(2 * G * fall));
    }
}

/* The plate stops at 0.5 m, and the ball strikes it from 0 to 4 ms later. */
TEST(a_ball_that_strikes_as_a_plate_stops_bounces_as_off_a_wall)
{
    static const char *const stops[] = {"slider plate 1 0 max=0.5",
                                        "ball 1 5 radius=0.1 fixed name=hook\n"
                                        "slider plate 1 0\nlink hook plate slack length=4.5"};
    for (int i = 0; i < 40; i++) {
        const double lag = 0.0003 * i;
        phys2d_level *level =
            scene("world 10 10\nsegment 5 4 5 6 radius=0.05 mass=5 name=plate velocity=3,0\n%s\n"
                  "ball %.4f 5.5 radius=0.25 bounce=0.8 name=a velocity=3,0",
                  stops[i % 2], 4.7 - lag);
        const phys2d_motion ball = motion_after(level, 0.4, "a");
        CHECK_NEAR(ball.velocity.x, -0.8 * 3, 1e-5);
        CHECK_NEAR(ball.position.x, 5.2 - 0.8 * (3 * 0.4 - 0.5 - lag), 1e-4);
    }
}

/* The two share their momentum once the link is taut, at 1/3 s. */
TEST(a_slack_link_comes_taut_at_the_right_moment)
{
    for (int i = 0; i < 10; i++) {
        const double spare = 1 + 0.0007 * i;
        phys2d_level *level =
            scene("world 20 10\nball 5 5 mass=3 name=a\nball 7 5 mass=1 velocity=3,0 name=b\n"
                  "link a b slack length=%.4f",
                  2 + spare);
        const phys2d_motion towed = motion_after(level, 1, "a");
        CHECK_NEAR(towed.velocity.x, 0.75, 1e-5);
        CHECK_NEAR(towed.position.x, 5 + 0.75 * (1 - spare / 3), 1e-5);
    }
}

/* The lower box lands on one corner, and turns down on to the other. */
TEST(two_sharp_boxes_that_ride_a_shelf_to_its_limit_do_not_hang_there_and_gain_speed)
{
    phys2d_level *level =
        scene("world 10 10 gravity=0,-9.81 rate=30\ndefault polygon filled bounce=0.7 friction=0\n"
              "polygon 4 3 7 3 7 3.2 4 3.2 mass=2.45 name=s\nhinge s 4 3.1 min=-0.3 max=0.5\n"
              "polygon 5.913 3.202 6.513 3.202 6.513 3.602 5.913 3.602 mass=0.812\n"
              "polygon 5.913 3.604 6.513 3.604 6.513 4.004 5.913 4.004 mass=1.073");
    double least = INFINITY;
    for (int tick = 0; tick < 30; tick++) {
        const double energy = scene_stats(level).energy;
        CHECK_AT_MOST(energy, least + 2);
        least = fmin(least, energy);
        scene_run(level, 1.0 / 30);
    }
}

TEST(a_motor_of_any_strength_that_is_reversed_again_and_again_stays_within_its_limits)
{
    for (int effort = 1; effort <= 1000000; effort *= 100) {
        for (int i = 0; i < 24; i++) {
            const double limit = 0.02 + 0.008 * i;
            phys2d_level *level = scene("world 10 10\nsegment 4 2 6 2 mass=1 name=a\n"
                                        "hinge a 4 2 min=%g max=%g torque=%d name=j\n"
                                        "every 0.3 do set j speed=60\n"
                                        "every 0.3 from=0.15 do set j speed=-60",
                                        -limit, limit, effort);
            for (int tick = 0; tick < 60; tick++)
                CHECK_NEAR(motion_after(level, TICK, "a").angle, 0, limit + 1e-3);
        }
    }
}

TEST(a_lever_lifts_a_sharp_box_that_lies_just_above_it_with_no_impact_zone)
{
    for (int mass = 1; mass <= 10; mass++) {
        phys2d_level *level =
            scene("world 10 10 gravity=0,-9.81\ndefault polygon filled bounce=0.3\n"
                  "polygon 4 2 6 2 6 2.15 4 2.15 mass=1 name=lever\n"
                  "hinge lever 4 2.07 speed=1 torque=300\n"
                  "polygon 5 2.152 5.4 2.152 5.4 2.552 5 2.552 mass=%d",
                  mass);
        CHECK_NEAR(motion_after(level, 0.3, "lever").spin, 1, 1e-3);
        CHECK_EQUAL(scene_counters(level).impact_zones, 0);
    }
}

TEST(an_arm_whose_two_motors_stall_at_their_limits_falls_asleep)
{
    for (int torque = 100; torque <= 10000; torque *= 10) {
        phys2d_level *level =
            scene("world 10 10 gravity=0,-9.81\nsegment 3 5 4 5 mass=1 name=a\n"
                  "segment 4 5 5 5 mass=2 name=b\nhinge a 3 5 min=-0.3 max=0.3 speed=-1 torque=%d\n"
                  "hinge b a 4 5 min=-0.3 max=0.3 speed=1 torque=%d",
                  torque, torque);
        CHECK_NEAR(motion_after(level, 3, "b").angle, 0, 1e-3);
        CHECK_EQUAL(scene_stats(level).awake, 0);
    }
}
