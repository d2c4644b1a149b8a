/* The steering keys. The level is paused and stepped by key, so that a key's timing is exact. */
#include "pane.h"
#include "samples.h"

#include <math.h>
#include <stddef.h>

#define FLOOR "world 16 9 gravity=0,-9.81\nball 2 0.5 rolling=0.03 mass=3 name=cue\n"
#define SPACE "world 90 90\nball 10 10 name=cue\n"

/* In the kitty keyboard protocol. */
#define HAS_RELEASES "\033[?0u\033[?31u"
#define RIGHT_DOWN "\033[C"
#define RIGHT_UP "\033[1;1:3C"

/* A keyboard's repeats, in ticks: a first press, a wait of 660 ms, and then one every 33 ms. */
static void hold(const char *key, int ticks)
{
    double start = pane_reading("t");
    pane_press(key);
    pane_repeat(".", 40);
    const char *repeats = key;
    for (int tick = 40; tick < ticks; tick += 2)
        repeats = text_of("%s . . %s", repeats, key);
    pane_press(repeats);
    AWAIT(pane_reading("t") > start + ticks / 60.0 - 0.015);
}

static void wait_seconds(int seconds)
{
    double start = pane_reading("t");
    pane_repeat(">", seconds);
    AWAIT(pane_reading("t") > start + seconds - 0.015);
}

TEST(each_steering_key_goes_its_own_way)
{
    static const struct {
        const char *key;
        int x, y;
    } ways[] = {{"Left", -1, 0}, {"Right", 1, 0}, {"Up", 0, 1},  {"Down", 0, -1},
                {"h", -1, 0},    {"l", 1, 0},     {"k", 0, 1},   {"j", 0, -1},
                {"y", -1, 1},    {"u", 1, 1},     {"b", -1, -1}, {"n", 1, -1}};
    pane_play("--paused", TABLE);
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        pane_press(text_of("%s >", ways[i].key));
        SEE("t=1.00");
        double x = pane_reading("x") - 80, y = pane_reading("y") - 45;
        CHECK_EQUAL((x > 0) - (x < 0), ways[i].x);
        CHECK_EQUAL((y > 0) - (y < 0), ways[i].y);
        CHECK_BETWEEN(hypot(x, y), 1, 12); /* a tap shows, but is a small part of the world */
        pane_press("r");
        SEE("t=0.00");
    }
    pane_quit();
}

TEST(a_tap_is_a_small_step_and_a_released_ball_stops)
{
    pane_play("--paused", FLOOR);
    pane_press("Right");
    wait_seconds(3);
    CHECK_BETWEEN(pane_reading("x") - 2, 0.15, 0.9);
    CHECK_AT_MOST(pane_reading("v"), 0.01);

    hold("Right", 100);
    double released_at = pane_reading("x");
    CHECK_NEAR(pane_reading("v"), 16 / 3.0, 0.3);
    wait_seconds(3);
    CHECK_BETWEEN(pane_reading("x") - released_at, 0.5, 2.2);
    CHECK_AT_MOST(pane_reading("v"), 0.05);
    pane_quit();
}

TEST(a_ball_that_no_key_has_touched_is_left_alone)
{
    pane_play("--paused --record recording.txt", MOVING);
    wait_seconds(2);
    CHECK_EQUAL(pane_reading("x"), 140);
    pane_quit();
    CHECK_TEXT(shell("grep '^at ' \"$HERE/recording.txt\"").out, "");
}

TEST(a_lifted_ball_hovers_between_keys_and_then_falls)
{
    pane_play("--paused", FLOOR);
    pane_press("Up");
    wait_seconds(1);
    double height = pane_reading("y");
    CHECK_BETWEEN(height, 0.7, 1.4);
    hold("Right", 120);
    CHECK_EQUAL(pane_reading("y"), height);
    wait_seconds(4);
    CHECK_NEAR(pane_reading("y"), 0.5, 0.05);
    pane_quit();
}

TEST(steering_has_bounded_strength)
{
    pane_play("--paused", "world 9 9 walls=off\nball 0 0 velocity=100,0\n");
    pane_press("Left");
    wait_seconds(1);
    CHECK_NEAR(pane_reading("v"), 100 - 16, 0.1); /* 4 m/s in a quarter of a second */
    pane_quit();
}

/* Only the last key repeats, so the one before it counts if it was active just before. */
TEST(two_keys_make_a_diagonal_unless_the_first_had_been_let_go)
{
    pane_play("--paused", SPACE);
    hold("Up", 50);
    hold("Right", 80);
    SEE("↗");
    CHECK_NEAR(pane_reading("v"), 40 * sqrt(2), 0.1);

    pane_press("r");
    SEE("t=0.00");
    hold("Up", 50);
    wait_seconds(1);
    hold("Right", 80);
    SEE("→");
    CHECK_NEAR(pane_reading("v"), 40, 0.1);
    pane_quit();
}

TEST(where_releases_are_reported_a_key_counts_until_its_release_or_the_loss_of_focus)
{
    /* The last is Right's release after Shift has gone down. */
    static const char *const endings[] = {RIGHT_UP, "\033[O", "\033[1;2:3C"};
    pane_play("--paused", SPACE);
    pane_type(HAS_RELEASES);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        pane_type(RIGHT_DOWN);
        wait_seconds(1);
        CHECK_NEAR(pane_reading("v"), 40, 0.1);
        pane_type(endings[i]);
        wait_seconds(1);
        CHECK_EQUAL(pane_reading("v"), 0);
        pane_press("r");
        SEE("t=0.00");
    }
    pane_quit();
}

TEST(where_releases_are_reported_two_keys_are_let_go_one_by_one_even_in_a_prompt)
{
    pane_play("--paused", SPACE);
    pane_type(HAS_RELEASES RIGHT_DOWN "\033[107;;107u"); /* k */
    wait_seconds(1);
    SEE("↗");
    pane_type(":\033[107;1:3u\033[27u");
    SEE("→");
    pane_type(RIGHT_UP);
    SEE_NO("→");
    pane_quit();
}

TEST(the_way_that_the_keys_point_shows_beside_the_ball_and_in_the_status)
{
    pane_play("--paused", TABLE);
    pane_press("Left");
    AWAIT(pane_count("←") == 2);
    pane_press(">");
    SEE_NO("←");
    pane_quit();
}

TEST(d_goes_round_the_controls_from_the_one_that_the_level_chose)
{
    pane_play("--paused", SPACE "select cue by=drive\n");
    pane_press("Right >");
    SEE("drive paused t=1.00");
    CHECK_EQUAL(pane_reading("x"), 10); /* in space there is nothing to grip */
    pane_press("d Right >");
    SEE("steer paused t=2.00");
    CHECK(pane_reading("x") > 11 && pane_reading("v") == 0);
    pane_press("d Right >");
    SEE("push paused t=3.00");
    CHECK_AT_LEAST(pane_reading("v"), 1);
    pane_press("d");
    SEE("drive paused");
    pane_quit();
}

TEST(a_held_push_crosses_the_world_in_about_three_seconds)
{
    pane_play("--paused", "world 100 50 floor=2 walls=off\nball 0 25 mass=7\n");
    pane_press("d");
    hold("Right", 180);
    CHECK_BETWEEN(pane_reading("x"), 70, 130);
    pane_quit();

    pane_play("--paused", "world 16 9 gravity=0,-9.81 walls=bottom\nball 0.5 0.5 rolling=0.1\n");
    pane_press("d");
    hold("Right", 180);
    CHECK_BETWEEN(pane_reading("x"), 11, 21);
    pane_quit();
}

TEST(a_held_push_upwards_lifts_the_ball_and_never_lets_it_drop)
{
    pane_play("--paused --record recording.txt", FLOOR "select cue by=push\n");
    hold("Up", 120);
    CHECK_AT_LEAST(pane_reading("y"), 3);
    pane_quit();
    CHECK_TEXT(
        shell_ok("\"$PHYS2D\" trace \"$HERE/recording.txt\" --time 2 | awk -F, 'NR > 2 && $6 < 0'"),
        "");
}

TEST(a_pivoted_body_swings_unless_the_pivot_is_at_its_centre)
{
    pane_play("--paused", "world 16 9\nsegment 2 4 6 4 mass=1 pivot=2,4 name=door\n"
                          "segment 9 4 13 4 mass=1 pivot=11,4 name=beam\nselect door\n");
    pane_press("Up >");
    AWAIT(pane_reading("y") > 4.05);
    pane_press("Tab Up");
    SEE("beam is pivoted at its centre");
    pane_quit();
}

TEST(steering_one_knot_swings_the_rope)
{
    pane_play("--paused", "world 16 9 gravity=0,-9.81\nrope 8 8 8 3 name=r\nselect r.20\n");
    hold("Right", 60);
    CHECK_AT_LEAST(pane_reading("x"), 8.5);
    pane_quit();
}

/* The other free balls are taken out, so that the route does not depend on where they bounce. */
TEST(the_ball_in_the_box_can_be_steered_into_the_cup)
{
    pane_play("--paused", shell_ok("grep -v 'mass=' levels/box.txt"));
    pane_type(HAS_RELEASES "\033[A.\033[1;1:3A" RIGHT_DOWN);
    for (int tick = 2; pane_reading("x") < 13; tick += 5) {
        CHECK_AT_MOST(tick, 200);
        pane_repeat(".", 5);
        AWAIT(pane_reading("t") > (tick + 3) / 60.0);
    }
    pane_type(RIGHT_UP);
    wait_seconds(3);
    SEE("Goal! cue got there");
    pane_quit();
}

TEST(with_by_none_only_the_keys_of_the_level_act_until_d_is_pressed)
{
    pane_play("--paused", SPACE "select cue by=none\non press left do kick cue -1 0\n");
    pane_press("Right l u >");
    SEE("paused t=1.00");
    CHECK(pane_reading("x") == 10 && pane_reading("v") == 0);
    pane_press("?");
    SEE("kick cue -1 0");
    SEE_NO("steer the selected body");
    pane_press("? d Right >");
    SEE("steer paused t=2.00");
    CHECK_AT_LEAST(pane_reading("x"), 11);
    pane_press("d d d Left >");
    SEE("paused t=3.00");
    CHECK_EQUAL(pane_reading("v"), 1);
    pane_quit();
}
