/* Outlines that slide over seams and round curves, and that roll. */
#include "support/probe.h"

/* Adds a point to the last line. */
static void add_point(struct text *text, double x, double y)
{
    text->length--;
    say(text, " %.17g %.17g", x, y);
}

static const char *const POLYGONS[] = {"polygon 1 1 1.6 1 1.6 1.4 1 1.4", "polygon 1 1 1.8 1 1 1.3",
                                       "polygon 1 1 1.6 1 1.8 1.2 1.6 1.4 1 1.4 0.8 1.2",
                                       "polygon 1 1 1.8 1 1.8 1.2 1.3 1.2 1.3 1.5 1 1.5"};

TEST(a_sharp_polygon_slides_over_a_hundred_seams_whether_it_is_laid_on_them_or_dropped)
{
    struct text floor = {0};
    say(&floor, "chain");
    for (int i = 0; i <= 160; i++)
        add_point(&floor, i / 10.0, 1);
    for (size_t i = 0; i < sizeof POLYGONS / sizeof *POLYGONS; i++) {
        for (int run = 0; run < 4; run++) {
            phys2d_level *level = scene(
                "world 20 9 gravity=0,-9.81\n%s"
                "%s %s shift=0,%g mass=1 bounce=0 friction=0 velocity=12,0 name=a",
                floor.letters, POLYGONS[i], run % 2 ? "filled" : "radius=0", run < 2 ? 0 : 0.01);
            CHECK_NEAR(motion_after(level, 1, "a").velocity.x, 12, 0.01);
        }
    }
}

/* How high a smooth body gets on a quarter circle of 4 m, as a share of v²/2g. */
static double rise_on_ramp(const char *body, double speed, int edges, int rate)
{
    struct text ramp = {0};
    say(&ramp, edges > 0 ? "chain" : "arc 5 5 4 -1.5707963267948966 0");
    for (int i = 0; edges > 0 && i <= edges; i++)
        add_point(&ramp, 5 + 4 * sin(i * acos(0) / edges), 5 - 4 * cos(i * acos(0) / edges));
    phys2d_level *level = scene("world 20 10 gravity=0,-9.81 rate=%d\nsegment 1 1 5 1\n%s\n"
                                "%s mass=1 friction=0 bounce=0 velocity=%g,0 name=a",
                                rate, ramp.letters, body, speed);
    const double start = scene_motion(level, "a").position.y;
    double top = start;
    for (int i = 0; i < 120; i++)
        top = fmax(top, motion_after(level, TICK, "a").position.y);
    return (top - start) / (speed * speed / (2 * G));
}

#define SLED "polygon 3 1 3.4 1 3.4 1.2 3 1.2 filled"

/* A corner of angle t takes t² of the kinetic energy, so a climb through an angle a takes at most a
 * t. At 4 m/s the climb is through 0.65 rad. */
TEST(a_sharp_sled_loses_no_more_on_a_ramp_than_its_corners_take)
{
    for (int edges = 8; edges <= 128; edges *= 4)
        CHECK_NEAR(rise_on_ramp(SLED, 4, edges, 60), 1, 0.65 * acos(0) / edges);
    for (int rate = 60; rate <= 960; rate *= 4)
        CHECK_NEAR(rise_on_ramp(SLED, 4, 0, rate), 1, 0.65 * acos(0) / 64);
}

/* At 8 m/s it is through 1.39 rad. */
TEST(a_fast_rod_and_a_rounded_box_lose_no_more_on_an_arc_than_its_chords_take)
{
    CHECK_NEAR(rise_on_ramp("segment 3 1.05 4 1.05", 8, 0, 60), 1, 1.39 * acos(0) / 64);
    CHECK_NEAR(rise_on_ramp("polygon 3 1.05 3.4 1.05 3.4 1.25 3 1.25", 8, 0, 60), 1,
               1.39 * acos(0) / 64);
}

static double loss_of_rolling_hoop(int edges)
{
    struct text rim = {0};
    say(&rim, "polygon");
    for (int i = 0; i < edges; i++)
        add_point(&rim, 2 + sin(4 * acos(0) * i / edges) / 2,
                  0.55 - cos(4 * acos(0) * i / edges) / 2);
    rim.length--;
    say(&rim, " mass=1 bounce=0 velocity=2,0 spin=%.9f name=a", -2 / 0.55);
    phys2d_level *level = scene("world 20 9 gravity=0,-9.81\n%s", rim.letters);
    return 2 - motion_after(level, 1, "a").velocity.x;
}

/* The loss at its corners is in inverse proportion to their number. */
TEST(a_hoop_of_four_times_the_edges_loses_a_quarter_as_much_as_it_rolls)
{
    CHECK_NEAR(loss_of_rolling_hoop(1024) / loss_of_rolling_hoop(256), 0.25, 0.1);
}

TEST(a_rope_catches_a_sharp_box_with_no_more_substeps_than_it_may_take)
{
    phys2d_level *level =
        scene("world 20 10 gravity=0,-9.81\nrope 6 4 14 4 length=9 pin=both\n"
              "polygon 8 5 8.6 5 8.6 5.4 8 5.4 angle=0.3 filled mass=1 friction=0.5 bounce=0");
    run_uncrossed(level, 2);
    CHECK_EQUAL(scene_counters(level).substep_limits, 0);
}

/* The forces are central, and the balls stay 1 m apart. */
TEST(two_smooth_balls_that_a_spring_presses_together_keep_going_round_at_any_rate)
{
    for (int rate = 60; rate <= 2000; rate *= 3) {
        phys2d_level *level =
            scene("world 10 10 rate=%d\nball 4.5 5 velocity=0,-1 friction=0 name=a\n"
                  "ball 5.5 5 velocity=0,1 name=b\nlink a b length=0.5 stiffness=100",
                  rate);
        CHECK_NEAR(speed_of(motion_after(level, 20, "a")), 1, 1e-3);
    }
}

/* It leaves once it has fallen a third of 2.5 m. The tolerance is 0.1% of what that gives it. */
TEST(a_smooth_ball_that_slides_off_a_dome_keeps_its_energy)
{
    phys2d_level *level =
        scene("world 20 20 gravity=0,-9.81 walls=off\nball 5 5 radius=2 fixed friction=0\n"
              "ball 5 7.5 velocity=0.1,0");
    const double before = scene_stats(level).energy;
    scene_run(level, 3);
    CHECK_NEAR(scene_stats(level).energy, before, 1e-3 * G * 2.5 / 3);
}

/* It is laid 1 cm off centre, and rolls without slipping. Its centre is 1 cm above the log, so it
 * is as high again at an angle of 2 × 0.01 / (0.25 - 0.01). */
TEST(a_plank_that_rocks_on_a_log_keeps_its_swing_at_any_rate)
{
    for (int rate = 30; rate <= 480; rate *= 4) {
        phys2d_level *level =
            scene("world 20 10 gravity=0,-9.81 rate=%d\nball 10 5 radius=0.25 fixed friction=1\n"
                  "polygon 9.51 5.25 10.51 5.25 10.51 5.27 9.51 5.27 filled mass=1 name=a",
                  rate);
        scene_run(level, 60);
        double most = 0;
        for (int tick = 0; tick < 4 * rate; tick++)
            most = fmax(most, fabs(motion_after(level, 1.0 / rate, "a").angle));
        CHECK_NEAR(most, 0.02 / 0.24, 1e-3);
    }
}
