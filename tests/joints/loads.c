/* Structures and stacks under load stand, stay still, and give back no more than they took. */
#include "support/check.h"
#include "support/watch.h"

#include <math.h>

TEST(a_truss_bears_a_load_rigidly_and_stops_ringing)
{
    struct text text = {0};
    say(&text, "world 30 10 gravity=0,-9.81 sleep=off\ndefault ball radius=0.1");
    for (int i = 0; i <= 24; i++) {
        say(&text, "ball %d %d name=t%d mass=%d %s", 2 + i, 5 + i % 2, i, i == 12 ? 100 : 1,
            i % 24 ? "" : "fixed");
        for (int back = 1; back <= 2 && back <= i; back++)
            say(&text, "link t%d t%d", i - back, i);
    }
    phys2d_level *level = scene("%s", text.letters);
    scene_run(level, 6);
    CHECK_NEAR(scene_motion(level, "t12").position.y, 5, 0.005);
    CHECK_AT_MOST(top_speed(level), 1e-5);
}

TEST(a_wheel_with_many_spokes_on_a_light_hub_lands_with_no_gain_of_energy)
{
    struct text text = {0};
    say(&text, "world 20 20 gravity=0,-9.81\nball 10 4 radius=0.1 mass=0.05 name=hub");
    for (int i = 0; i < 32; i++) {
        double angle = 0.1 + i * atan(1) / 4;
        say(&text,
            "ball %g %g radius=0.03 bounce=0 name=b%d\nlink hub b%d radius=0.02\nlink b%d b%d "
            "radius=0.02",
            10 + 3 * cos(angle), 4 + 3 * sin(angle), i, i, i, (i + 1) % 32);
    }
    phys2d_level *level = scene("%s", text.letters);
    double before = scene_stats(level).energy;
    for (int i = 0; i < 90; i++) {
        scene_run(level, TICK);
        CHECK_AT_MOST(scene_stats(level).energy, before * (1 + 1e-9));
    }
    CHECK_NEAR(scene_motion(level, "hub").position.y, 3.03, 0.1);
}

TEST(a_light_tray_under_many_balls_lies_still)
{
    phys2d_level *level =
        scene("world 19 9 gravity=0,-9.81 sleep=off\nball 2.5 1 fixed radius=0.2\n"
              "ball 16.5 1 fixed radius=0.2\nsegment 2 1.25 17 1.25 mass=0.5 bounce=0\n"
              "grid 2.25 1.55 30 1 radius=0.2 pitch=0.5 bounce=0 rolling=0.1");
    scene_run(level, 3);
    CHECK_AT_MOST(top_speed(level), 1e-5);
}

TEST(a_light_box_is_neither_crushed_by_a_heavy_one_nor_throws_it_back)
{
    for (int power = 2; power <= 4; power += 2) {
        phys2d_level *level = scene("world 10 10 gravity=0,-9.81\ndefault polygon bounce=0\n"
                                    "polygon 4 0.05 6 0.05 6 1.05 4 1.05 mass=1\n"
                                    "polygon 4.5 1.2 5.5 1.2 5.5 2.2 4.5 2.2 mass=1e%d name=upper",
                                    power);
        for (int i = 0; i < 90; i++) {
            run_uncrossed(level, TICK);
            CHECK_AT_MOST(scene_motion(level, "upper").position.y, 1.7);
        }
        CHECK_NEAR(scene_motion(level, "upper").position.y, 1.65, 0.02);
    }
}

TEST(a_resting_pile_stays_put_when_a_feather_lands_on_it_and_when_it_is_taken_off)
{
    phys2d_level *level = scene("world 2.02 30 gravity=0,-9.81 sleep=off\n"
                                "grid 0.26 0.25 4 30 radius=0.25 pitch=0.5 bounce=0 name=g\n"
                                "at 2 segment 0.1 15.2 1.9 15.2 mass=1e-3 bounce=0 name=feather\n"
                                "at 2.5 remove feather");
    scene_run(level, 2);
    double height = scene_motion(level, "g.119").position.y;
    for (int i = 0; i < 60; i++) {
        scene_run(level, TICK);
        CHECK_NEAR(scene_motion(level, "g.119").position.y, height, 1e-3);
    }
}

TEST(a_stack_falls_asleep_and_wakes_when_it_is_struck)
{
    phys2d_level *level = scene(
        "world 20 9 gravity=0,-9.81\ndefault polygon mass=1 bounce=0 friction=0.3\n"
        "polygon 4 0.05 5 0.05 5 1.05 4 1.05\npolygon 4 1.15 5 1.15 5 2.15 4 2.15 name=upper\n"
        "at 3 ball 1 1.9 radius=0.2 velocity=20,0");
    scene_run(level, 2.9);
    CHECK_EQUAL(scene_stats(level).awake, 0);
    scene_run(level, 1);
    CHECK_AT_LEAST(scene_motion(level, "upper").position.x, 6);
}

TEST(a_link_laid_at_the_wrong_length_takes_the_right_one_and_flings_nothing)
{
    phys2d_level *level = scene("world 10 10 gravity=0,-9.81\nball 5 9 fixed radius=0.1 name=hook\n"
                                "ball 5 2 radius=0.1 name=a\nlink hook a length=2");
    scene_run(level, 5);
    CHECK_NEAR(scene_motion(level, "a").position.y, 7, 1e-4);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

TEST(a_rope_crushed_by_a_wild_motor_stays_finite)
{
    for (int tenths = 8; tenths <= 13; tenths++) {
        phys2d_level *level =
            scene("world 10 10\nrope 5 2.1 1.7 5 links=7 mass=1e-6 pin=both bounce=1\n"
                  "segment 5 2 8.6 0.2 velocity=%g,0 spin=1e9 friction=1e6 bounce=0.5",
                  tenths / 10.0);
        scene_run(level, 0.2);
        for (struct visit visit = {0}; next_body(level, &visit);)
            CHECK(isfinite(visit.motion.position.x + visit.motion.angle + visit.motion.tension));
    }
}
