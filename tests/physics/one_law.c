/* Outlines, links and springs obey the laws that loose balls do. */
#include "support/probe.h"

#define SMOOTH_BOX "mass=1 bounce=1 friction=0"

/* A square of that half side. */
static void say_box(struct text *text, double x, double y, double half, const char *options)
{
    say(text, "polygon %g %g %g %g %g %g %g %g %s", x - half, y - half, x + half, y - half,
        x + half, y + half, x - half, y + half, options);
}

TEST(a_box_in_a_fast_elastic_gas_takes_none_of_its_energy)
{
    struct text text = {0};
    say(&text, "world 8 6\n" ELASTIC "grid 0.2 0.2 19 19 radius=0.1 pitch=0.3 scatter=60");
    say_box(&text, 7, 3, 0.6, "mass=8 bounce=1 friction=0 name=box");
    phys2d_level *level = scene("%s", text.letters);
    double before = scene_stats(level).energy;
    CHECK_AT_LEAST(speed_of(motion_after(level, 0.3, "box")), 0.1);
    CHECK_NEAR(scene_stats(level).energy / before, 1, 1e-9);
}

/* In two dimensions a ball has kT on average, and so has the approach of an impact, of which
 * 1 - e² is lost. That is Haff's law. The few impacts on the walls lose half as much. */
TEST(a_dense_nearly_elastic_gas_loses_only_what_its_impacts_take)
{
    phys2d_level *level = scene("world 6.9 6.9\ngrid 0.115 0.115 30 30 radius=0.1 pitch=0.23 "
                                "scatter=30 bounce=0.99995 friction=0");
    double before = scene_stats(level).energy, e = 0.99995 * 0.99995;
    double impacts = run_counting(level, 0.1, PHYS2D_IMPACT), loss = (1 - e * e) * impacts / 900;
    CHECK_AT_LEAST(impacts, 20 * 900);
    CHECK_NEAR(1 - scene_stats(level).energy / before, loss, 0.05 * loss);
}

TEST(two_balls_on_a_spring_keep_their_energy_for_an_hour_of_bouncing)
{
    phys2d_level *level = scene("world 5 3\n" ELASTIC "default ball radius=0.2\n"
                                "ball 2 1 velocity=3,1.7 name=a\nball 2.5 1.2 velocity=2,2 name=b\n"
                                "link a b stiffness=800");
    double before = scene_stats(level).energy;
    for (int minute = 0; minute < 60; minute++) {
        scene_run(level, 60);
        CHECK_NEAR(scene_stats(level).energy / before, 1, 0.01);
    }
}

TEST(a_smooth_box_that_slides_into_a_wall_comes_back_as_fast_and_level)
{
    struct text text = {0};
    say(&text, "world 12 4 gravity=0,-9.81");
    say_box(&text, 9, 0.65, 0.6, SMOOTH_BOX " velocity=2,0 name=box");
    phys2d_motion box = motion_after(scene("%s", text.letters), 2.5, "box");
    CHECK_VEC(box.velocity, -2, 0, 0.002);
    CHECK_NEAR(box.position.x, 11.35 - (2 * 2.5 - 2.35), 0.005);
    CHECK_NEAR(box.angle, 0, 0.001);
}

TEST(a_row_of_smooth_boxes_passes_on_a_blow_as_a_cradle_does)
{
    struct text text = {0};
    say(&text, "world 30 4 gravity=0,-9.81");
    say_box(&text, 2, 0.35, 0.3, SMOOTH_BOX " velocity=3,0 name=first");
    for (int i = 0; i < 3; i++)
        say_box(&text, 4 + 0.7 * i, 0.35, 0.3, i < 2 ? SMOOTH_BOX : SMOOTH_BOX " name=last");
    phys2d_level *level = scene("%s", text.letters);
    CHECK_NEAR(motion_after(level, 1.5, "last").velocity.x, 3, 0.01);
    CHECK_NEAR(scene_motion(level, "first").velocity.x, 0, 0.01);
}

TEST(a_box_of_no_thickness_slides_over_seams_and_keeps_its_speed)
{
    struct text text = {0};
    say(&text, "world 20 4 gravity=0,-9.81");
    for (int i = 0; i < 25; i++)
        say(&text, "segment %g 1 %g 1", 0.8 * i, 0.8 * (i + 1));
    say_box(&text, 1, 1.3, 0.3, "mass=1 radius=0 bounce=0 friction=0 velocity=5,0 name=box");
    CHECK_VEC(motion_after(scene("%s", text.letters), 3, "box").velocity, 5, 0, 0.005);
}

/* The work of a tick is the substeps times the contacts, and one more body adds few contacts. */
TEST(a_crate_or_a_rope_on_a_pile_does_not_multiply_its_substeps)
{
    static const char *const loads[] = {"", "polygon 2 3.2 3 3.2 3 3.7 2 3.7 mass=1 bounce=0",
                                        "rope 1 3.2 4 3.2 pin=none"};
    double substeps[3];
    for (int i = 0; i < 3; i++) {
        phys2d_level *level = scene("world 5 5 gravity=0,-9.81 sleep=off\n%s\n"
                                    "grid 0.15 0.11 22 14 radius=0.1 bounce=0.2 scatter=0.5",
                                    loads[i]);
        scene_run(level, 2);
        double before = (double)scene_counters(level).substeps;
        scene_run(level, 0.5);
        substeps[i] = (double)scene_counters(level).substeps - before;
        CHECK_AT_MOST(substeps[i], 2 * substeps[0]);
    }
}

/* With equal masses the lid takes (1 + e) / 2 of the closing speed, wherever in a tick it is
 * struck. */
TEST(a_lid_that_is_struck_off_its_pegs_gets_the_whole_impulse)
{
    for (int i = 0; i < 6; i++) {
        double speed = 4.87 + 0.03 * i;
        phys2d_level *level =
            scene("world 10 10 gravity=0,-9.81 sleep=off\n"
                  "ball 4.6 4.7 radius=0.1 fixed bounce=0\nball 5.4 4.7 radius=0.1 fixed bounce=0\n"
                  "segment 4.5 4.85 5.5 4.85 radius=0.05 " SMOOTH_BOX "\n"
                  "ball 5 3.5 radius=0.1 bounce=0.95 friction=0 velocity=0,%g",
                  speed);
        scene_run(level, 0.2);
        CHECK_NEAR(await_event(level, PHYS2D_IMPACT, 0.5).impulse,
                   1.95 / 2 * sqrt(speed * speed - 2 * G * 1.2), 2e-3);
    }
}

TEST(two_smooth_boxes_that_slide_on_each_other_as_they_turn_regain_no_energy)
{
    phys2d_level *level = scene(
        "world 40 40 walls=off\ndefault polygon filled mass=1 friction=0 bounce=0 radius=0.05\n"
        "polygon 1 1 3 1 3 2 1 2 velocity=4,6\npolygon 4 5 5 5 5 6 4 6 velocity=-2,-7");
    scene_run(level, 0.25);
    const double struck = scene_stats(level).energy;
    scene_run(level, 0.5);
    CHECK_NEAR(scene_stats(level).energy, struck, 0.003 * struck);
}

/* A face that meets another at both ends may be left closing at one, and must then bounce again. */
TEST(elastic_boxes_that_touch_in_space_gain_no_energy_from_a_blow)
{
    for (int i = 0; i < 10; i++) {
        phys2d_level *level =
            scene("world 9 9 walls=off rate=30\ndefault polygon filled friction=0 radius=0.05\n"
                  "polygon 2 -0.4 2.5 -0.4 2.5 0.4 2 0.4 mass=1.7\n"
                  "polygon 2.6 -0.3 3.1 -0.3 3.1 0.3 2.6 0.3 mass=0.5\n"
                  "polygon 3.2 -0.7 3.7 -0.7 3.7 0.7 3.2 0.7 mass=2.2\n"
                  "polygon 3.8 -0.65 4.3 -0.65 4.3 0.65 3.8 0.65 mass=1.7\n"
                  "ball 0 %g radius=0.2 bounce=1 friction=0 velocity=10,0",
                  0.03 * i);
        const double before = scene_stats(level).energy;
        scene_run(level, 1);
        CHECK_NEAR(scene_stats(level).energy, before, 1e-3 * before);
    }
}

/* The blow lifts the large ball by less than would keep it in the air until the tick ends. The
 * starts put it at every time within a tick. */
TEST(a_small_elastic_ball_that_strikes_a_large_one_on_the_ground_adds_no_energy)
{
    for (int start = 0; start < 10; start++) {
        phys2d_level *level =
            scene("world 20 5 gravity=0,-9.81\n" ELASTIC
                  "ball %.4f 0.1 radius=0.1 velocity=0.3,0\nball 10 0.3 radius=0.3 mass=27",
                  9.5 + start * 0.0005);
        const phys2d_stats before = scene_stats(level);
        for (int tick = 0; tick < 90; tick++) {
            scene_run(level, TICK);
            CHECK_AT_MOST(scene_stats(level).energy, before.energy + 1e-3 * before.kinetic);
        }
        CHECK_AT_LEAST(scene_counters(level).impacts, 1);
        CHECK_AT_LEAST(scene_stats(level).energy, before.energy - 0.1 * before.kinetic);
    }
}

/* The smooth blow has a normal that rises by 0.1 in 0.5, and the two masses are equal. The floor
 * holds the small ball only afterwards. */
TEST(a_skidding_ball_that_is_struck_from_behind_leaves_the_ground_at_the_speed_of_the_blow)
{
    for (int start = 0; start < 10; start++) {
        phys2d_level *level =
            scene("world 40 9 gravity=0,-9.81\nball 20 0.3 radius=0.3 friction=0.6 spin=60 name=a\n"
                  "ball %.3f 0.2 radius=0.2 friction=0 velocity=6,0",
                  19 + start * 0.011);
        const phys2d_event blow = await_event(level, PHYS2D_IMPACT, 1);
        const double since = phys2d_world_time(phys2d_level_world(level)) - blow.time;
        CHECK_NEAR(scene_motion(level, "a").velocity.y, blow.impulse * 0.2 - G * since, 1e-3);
    }
}

/* The face turns towards the ball, which skims it at 40 m/s, and so meets it again and again. */
TEST(an_elastic_ball_that_skims_a_spinning_box_in_space_keeps_the_energy)
{
    for (int tenths = 1; tenths <= 4; tenths++) {
        phys2d_level *level = scene(
            SPACE ELASTIC "polygon -1 -1 1 -1 1 1 -1 1 radius=0.05 mass=10 friction=0 spin=10\n"
                          "ball 0 1.15001 radius=0.1 velocity=40,-0.%d",
            tenths);
        const double before = scene_stats(level).energy;
        scene_run(level, 0.1);
        CHECK_NEAR(scene_stats(level).energy, before, 1e-12 * before);
        CHECK_AT_LEAST(scene_counters(level).impacts, 2);
    }
}

TEST(a_lossy_ball_that_skims_a_spinning_box_in_space_adds_no_energy)
{
    for (int speed = 10; speed <= 40; speed += 10) {
        phys2d_level *level =
            scene(SPACE "polygon -1 -1 1 -1 1 1 -1 1 radius=0.05 mass=10 spin=10\n"
                        "ball 0 1.15001 radius=0.1 friction=0 bounce=0.5 velocity=%d,-0.1",
                  speed);
        const double before = scene_stats(level).energy;
        scene_run(level, 0.5);
        CHECK_AT_MOST(scene_stats(level).energy, before * 1.001);
    }
}

/* The ramp's force ends within the tick in which the ball meets the floor. */
TEST(an_elastic_ball_gains_no_energy_at_the_foot_of_a_ramp)
{
    for (int start = 0; start < 40; start++) {
        const double along = 0.05 + start * 0.002;
        phys2d_level *level = scene("world 4 4 gravity=0,-9.81\nsegment 1 0.3 1.4 0\n" ELASTIC
                                    "ball %.17g %.17g radius=0.05",
                                    1.03 + 0.8 * along, 0.34 - 0.6 * along);
        const double before = scene_stats(level).energy;
        scene_run(level, 0.6);
        CHECK_NEAR(scene_stats(level).energy, before, 0.005 * before);
    }
}

/* The blow gives it 4 × 1.5 × 0.05 / 0.55 m/s, which friction takes away over v² / 2µg. */
TEST(a_block_that_is_struck_in_the_first_tick_feels_friction_at_once)
{
    phys2d_level *level =
        scene("world 4 4 gravity=0,-9.81\n"
              "polygon 1 0 1.15 0 1.15 0.04 1 0.04 filled mass=0.5 friction=0.4 name=block\n"
              "ball 0.97 0.02 radius=0.02 mass=0.05 velocity=4,0 bounce=0.5 friction=0");
    const double speed = 4 * 1.5 * 0.05 / 0.55, way = speed * speed / (2 * 0.4 * G);
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "block").position.x - 1.075, way, 0.04 * way);
}

/* One corner rests on the floor until the other lands. The rod by then turns by a quarter of a
 * radian in a tick, and the box is still being eased off the line that it was laid on. */
TEST(an_elastic_outline_that_falls_flat_from_one_corner_bounces)
{
    static const char *const outlines[] = {"segment 1 0.005 1.032 0.073 radius=0.005",
                                           "polygon 1 0 1.4 0.012 1.382 0.612 0.982 0.6 filled"};
    for (size_t i = 0; i < 2; i++) {
        phys2d_level *level =
            scene("world 4 4 gravity=0,-9.81\n%s mass=1 bounce=1 friction=0", outlines[i]);
        const double before = scene_stats(level).energy;
        double most = 0;
        for (int tick = 0; tick < 60; tick++) {
            scene_run(level, TICK);
            most = fmax(most, scene_stats(level).kinetic);
        }
        CHECK_NEAR(scene_stats(level).energy, before, 0.05 * most);
        CHECK_EQUAL(scene_counters(level).impact_zones, 0);
    }
}
