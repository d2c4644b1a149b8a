/* Sharp boxes that are stacked by hand, and whose skins must bear the load. */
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
