/* Bodies that bear on each other: stacks of sharp boxes, and loads on free planks and wedges. */
#include "support/probe.h"

static void lay_box(struct text *text, phys2d_vec corner, phys2d_vec size, double mass)
{
    const double x = corner.x, y = corner.y;
    say(text, "polygon %.9g %.9g %.9g %.9g %.9g %.9g %.9g %.9g filled mass=%g", x, y, x + size.x, y,
        x + size.x, y + size.y, x, y + size.y, mass);
}

/* The skins lift the centre of mass by up to 0.4%. */
static void check_stands_and_sleeps(const struct text *text)
{
    phys2d_level *level = scene("%s", text->letters);
    const double laid = scene_stats(level).energy;
    scene_run(level, 8);
    CHECK_EQUAL(scene_stats(level).awake, 0);
    CHECK_NEAR(scene_stats(level).energy, laid, 0.005 * laid);
    CHECK_EQUAL(scene_counters(level).impact_zones, 0);
}

TEST(a_tower_of_twenty_boxes_stops_swaying_at_any_size)
{
    for (int i = 0; i < 3; i++) {
        const double side = (const double[]){0.05, 0.3, 1}[i];
        struct text text = {0};
        say(&text, "world 10 30 gravity=0,-9.81");
        for (int k = 0; k < 20; k++)
            lay_box(&text, (phys2d_vec){5 + 0.02 * side * (k % 3), k * side},
                    (phys2d_vec){side, side}, 1);
        check_stands_and_sleeps(&text);
    }
}

TEST(three_light_boxes_bear_a_tonne_and_sleep_at_any_size_and_rate)
{
    for (int run = 0; run < 6; run++) {
        const double side = run % 2 ? 1 : 0.1;
        struct text text = {0};
        say(&text, "world 10 10 gravity=0,-9.81 rate=%d", 60 << run / 2);
        for (int k = 0; k < 4; k++)
            lay_box(&text, (phys2d_vec){4, k * side}, (phys2d_vec){side, side}, k < 3 ? 1 : 1000);
        check_stands_and_sleeps(&text);
    }
}

/* The top n planks balance if they lie 1 / 2n of their length beyond the next. */
TEST(sixteen_planks_overhang_at_nearly_the_harmonic_offsets)
{
    struct text text = {0};
    double x = 5;
    say(&text, "world 10 10 gravity=0,-9.81");
    for (int k = 0; k < 16; k++) {
        x += k > 0 ? 0.9 / (2 * (16 - k)) : 0;
        lay_box(&text, (phys2d_vec){x, 0.1 * k}, (phys2d_vec){1, 0.1}, 1);
    }
    check_stands_and_sleeps(&text);
}

TEST(crates_that_fill_a_bin_exactly_fall_asleep)
{
    struct text text = {0};
    say(&text, "world 3 5 gravity=0,-9.81");
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            lay_box(&text, (phys2d_vec){column, row}, (phys2d_vec){1, 1}, 1);
    check_stands_and_sleeps(&text);
}

TEST(a_stack_with_no_bounce_lands_as_one_and_takes_no_fall_back)
{
    for (int count = 2; count <= 6; count++) {
        struct text text = {0};
        say(&text, "world 10 10 gravity=0,-9.81\ndefault polygon bounce=0");
        for (int k = 0; k < count; k++)
            lay_box(&text, (phys2d_vec){4, 0.05 + k}, (phys2d_vec){1, 1}, 1);
        phys2d_level *level = scene("%s", text.letters);
        scene_run(level, 0.2);
        CHECK_AT_MOST(scene_stats(level).kinetic, 1e-3 * count * G * 0.05);
        CHECK_EQUAL(scene_counters(level).impact_zones, 0);
    }
}

/* The floor is elastic and smooth. With m the ball's mass over the wedge's, the wedge accelerates
 * at m g sin cos / (1 + m sin²). */
TEST(a_ball_that_is_let_go_just_above_a_free_wedge_on_ice_drives_it_at_the_right_speed)
{
    const double sine = 1 / sqrt(5), cosine = 2 / sqrt(5), mass = 1.6;
    for (int i = 0; i < 20; i++) {
        const double height = 0.1002 + 0.0003 * i;
        phys2d_level *level = scene(
            "world 60 20 gravity=0,-9.81 friction=0\npolygon 10 0 12 0 12 1 filled mass=1 name=w\n"
            "ball %.5f %.5f radius=0.1 mass=%g friction=0 bounce=0",
            11.39 - height * sine, 0.695 + height * cosine, mass);
        const double speed = 0.4 * mass * G * sine * cosine / (1 + mass * sine * sine);
        CHECK_NEAR(motion_after(level, 0.4, "w").velocity.x, speed, 0.02 * speed);
    }
}

TEST(a_heavy_sharp_box_that_drops_on_a_plank_gliding_on_ice_keeps_the_momentum)
{
    for (int i = 0; i < 10; i++) {
        phys2d_level *level =
            scene("world 60 20 gravity=0,-9.81 friction=0\n"
                  "polygon 10 0.0002 11 0.0002 11 0.1 10 0.1 filled mass=1 velocity=0.31,0\n"
                  "polygon 10.4 0.5 10.6 0.5 10.6 0.7 10.4 0.7 filled mass=%d bounce=0 shift=0,%g",
                  7 + i, 0.01 * i);
        scene_run(level, 1);
        CHECK_NEAR(scene_stats(level).momentum.x, 0.31, 1e-3);
        CHECK_EQUAL(scene_counters(level).impact_zones, 0);
    }
}

TEST(two_balls_on_a_free_plank_bounce_off_each_other)
{
    for (int i = 1; i <= 10; i++) {
        const double speed = 0.4 * i;
        phys2d_level *level =
            scene("world 60 20 gravity=0,-9.81 friction=0\ndefault ball radius=0.1 friction=0\n"
                  "polygon 10 0.02 18 0.02 18 0.08 10 0.08 filled radius=0.02 mass=%d\n"
                  "ball %g 0.2 bounce=0.9 velocity=%g,0\nball 14 0.2 bounce=1 name=b",
                  i, 13.8 - 0.21 * speed, speed);
        CHECK_NEAR(motion_after(level, 0.3, "b").velocity.x, 0.95 * speed, 0.01 * speed);
    }
}

TEST(a_stack_of_sharp_boxes_that_lands_early_in_a_long_tick_takes_no_impact_zone)
{
    for (int mass = 1; mass <= 100; mass *= 10) {
        for (int count = 2; count <= 5; count++) {
            struct text boxes = {0};
            for (int i = 0; i < count; i++)
                lay_box(&boxes, (phys2d_vec){4, 0.05 + 0.3 * i}, (phys2d_vec){0.3, 0.3},
                        i == count - 1 ? mass : 1);
            phys2d_level *level = scene(
                "world 10 10 gravity=0,-9.81 rate=30\ndefault polygon bounce=0\n%s", boxes.letters);
            scene_run(level, 1);
            CHECK_EQUAL(scene_counters(level).impact_zones, 0);
        }
    }
}

/* It is twice as tall as it is wide, so it tips on a slope of atan(1/2). */
TEST(a_block_of_any_size_that_is_laid_on_a_slope_tips_within_a_percent_of_the_critical_angle)
{
    for (int run = 0; run < 6; run++) {
        const double width = (const double[]){0.01, 0.05, 0.5}[run / 2],
                     slope = atan(0.5) * (run % 2 ? 1.01 : 0.99);
        phys2d_level *level = scene("world 9 9 gravity=%.9g,%.9g\n"
                                    "polygon 4 0 %g 0 %g %g 4 %g filled mass=1 bounce=0 name=a",
                                    -9.81 * sin(slope), -9.81 * cos(slope), 4 + width, 4 + width,
                                    2 * width, 2 * width);
        CHECK_NEAR(motion_after(level, 4, "a").angle, run % 2 * M_PI / 2, 0.01);
    }
}

/* If all the bricks stuck to it, the ball would still go on at that share of its speed. The floor's
 * friction takes a little more. */
TEST(a_heavy_ball_goes_on_through_a_stack_of_sharp_bricks)
{
    for (int run = 0; run < 24; run++) {
        const int count = 3 + run % 4;
        struct text text = {0};
        say(&text, "world 9 9 gravity=0,-9.81\ndefault polygon bounce=0.1 friction=0.6");
        for (int i = 0; i < count; i++)
            lay_box(&text, (phys2d_vec){1.9, i * 0.08}, (phys2d_vec){0.2, 0.08}, 2);
        say(&text, "ball %g 0.21 radius=0.2 mass=100 velocity=10,0 bounce=0.1 name=a",
            1.68 - run * 0.007);
        phys2d_level *level = scene("%s", text.letters);
        CHECK_AT_LEAST(motion_after(level, 4 * TICK, "a").velocity.x,
                       0.9 * 10 * 100 / (100 + 2 * count));
    }
}
