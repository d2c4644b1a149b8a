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

/* The contact is a spring, and gives back a little. A stop that falls across the end of a tick
 * gives back more, so a few runs are let off. */
TEST(clay_that_rides_a_falling_tray_is_not_thrown_up_when_the_tray_stops)
{
    enum { RUNS = 40 };
    int thrown = 0;
    for (int i = 0; i < RUNS; i++) {
        const double fall = 1 + 0.002 * i;
        phys2d_level *level =
            scene("world 10 10 gravity=0,-9.81\nsegment 4 3 6 3 mass=5 bounce=0 name=tray\n"
                  "slider tray 0 1 min=%g\nball 5 3.3 radius=0.25 bounce=0 name=a",
                  -fall);
        thrown += motion_after(level, 0.5, "a").velocity.y > 0.1 * sqrt(2 * G * fall);
    }
    CHECK_AT_MOST(thrown, RUNS / 10.0);
}
