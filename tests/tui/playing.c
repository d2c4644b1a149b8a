/* Steering, selecting, and the mouse in play. */
#include "pane.h"
#include "samples.h"

#include <math.h>
#include <stddef.h>

TEST(the_first_level_runs_helps_and_quits)
{
    pane_run("\"$PHYS2D_TUI\" levels/box.txt");
    AWAIT(pane_reading("t") > 0.2);
    AWAIT(!pane_shows("Keys") && pane_shows("? help") && pane_shows("q quit"));
    pane_press("?");
    SEE("Keys");
    pane_press("?");
    SEE_NO("Keys");
    pane_quit();
}

TEST(each_steering_key_pushes_its_own_way)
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

/* A keyboard's repeats, in ticks: a first press, a wait of 660 ms, and then one every 33 ms. */
static void hold(const char *key, int ticks)
{
    pane_press(key);
    pane_repeat(".", 40);
    const char *repeats = key;
    for (int tick = 40; tick < ticks; tick += 2)
        repeats = text_of("%s . . %s", repeats, key);
    pane_press(repeats);
    AWAIT(pane_reading("t") > ticks / 60.0 - 0.01);
}

TEST(a_held_key_crosses_the_world_in_about_three_seconds)
{
    pane_play("--paused", "world 100 50 floor=2 walls=off\nball 0 25 mass=7\n");
    hold("Right", 180);
    CHECK_BETWEEN(pane_reading("x"), 70, 130);
    pane_quit();

    pane_play("--paused", "world 16 9 gravity=0,-9.81 walls=bottom\nball 0.5 0.5 rolling=0.1\n");
    hold("Right", 180);
    CHECK_BETWEEN(pane_reading("x"), 11, 21);
    pane_quit();
}

TEST(a_held_up_lifts_the_ball_and_never_lets_it_drop)
{
    pane_play("--paused --record recording.txt", "world 16 9 gravity=0,-9.81\nball 8 0.5 mass=3\n");
    hold("Up", 120);
    CHECK_AT_LEAST(pane_reading("y"), 3);
    pane_quit();
    CHECK_TEXT(
        shell_ok("\"$PHYS2D\" trace \"$HERE/recording.txt\" --time 2 | awk -F, 'NR > 2 && $6 < 0'"),
        "");
}

TEST(the_thrust_shows_beside_the_ball_and_in_the_status)
{
    pane_play("--paused", TABLE);
    pane_press("Left");
    AWAIT(pane_count("←") == 2);
    pane_press(">");
    SEE_NO("←");
    pane_quit();
}

TEST(driving_needs_grip)
{
    pane_play("--paused", "world 16 9\nball 8 4\n");
    pane_press("d Right >");
    SEE("drive paused t=1.00");
    CHECK_EQUAL(pane_reading("x"), 8);
    pane_press("d Right >");
    SEE("t=2.00");
    CHECK_AT_LEAST(pane_reading("x"), 8.1);
    pane_quit();
}

TEST(tab_goes_round_all_that_can_be_pushed)
{
    pane_play("--paused", TABLE "ball 9 9 fixed\nsegment 100 70 120 70 mass=2 name=rod\n");
    pane_press("Tab");
    SEE("other x=30.00 y=20.00");
    pane_press("Tab");
    SEE("rod x=110.00 y=70.00");
    pane_press("Down >");
    AWAIT(pane_reading("y") < 69);
    pane_press("Tab BTab BTab");
    SEE("other x=");
    pane_quit();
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

TEST(a_nudge_on_one_knot_swings_the_rope)
{
    pane_play("--paused", "world 16 9 gravity=0,-9.81\nrope 8 8 8 3 name=r\nselect r.20\n");
    hold("Right", 60);
    CHECK_AT_LEAST(pane_reading("x"), 8.5);
    pane_quit();
}

TEST(a_click_selects_and_leaves_the_body_alone)
{
    pane_play("--paused", "world 160 90\nball 30 20 name=a\nball 120 60 name=b\n");
    struct place first = pane_find("@", 0);
    pane_press("Tab");
    SEE("b x=120.00");
    pane_mouse(LEFT_BUTTON, first);
    pane_mouse(RELEASING, first);
    pane_press(">");
    SEE("t=1.00");
    SEE("a x=30.00 y=20.00 v=0.00");
    pane_quit();
}

TEST(a_held_ball_follows_the_pointer_but_not_through_a_wall)
{
    pane_play("", "world 160 90\nball 30 45 name=a\nsegment 100 0 100 90\n");
    struct place place = pane_find("@", 0);
    pane_mouse(LEFT_BUTTON, place);
    pane_mouse(DRAGGING, (struct place){75, place.row});
    AWAIT(pane_reading("x") > 90);
    double arrival = pane_reading("t");
    AWAIT(pane_reading("t") > arrival + 0.2);
    CHECK_AT_MOST(pane_reading("x"), 100);
    pane_quit();
}

TEST(a_ball_let_go_on_the_move_is_thrown)
{
    pane_play("--paused", "world 160 90\nball 30 45 name=a\n");
    struct place place = pane_find("@", 0);
    int column = place.column + 1, row = place.row + 1;
    pane_type(text_of("\033[<0;%d;%dM\033[<32;%d;%dM\033[<0;%d;%dm", column, row, column + 5, row,
                      column + 5, row));
    AWAIT(pane_reading("v") > 0);
    double x = pane_reading("x");
    pane_press(".");
    AWAIT(pane_reading("x") > x);
    CHECK_EQUAL(pane_reading("y"), 45);
    pane_quit();
}

TEST(balls_can_be_dropped_and_removed)
{
    pane_play("--paused", "world 16 9\n");
    pane_press("Up");
    SEE("nothing to steer");
    pane_press("a Tab");
    SEE("ball1 x=");
    pane_mouse(RIGHT_BUTTON, (struct place){10, 20});
    pane_press("x");
    SEE("ball1 was removed; ball2 is selected now");
    CHECK(pane_reading("x") < 3 && pane_reading("y") < 3);
    pane_quit();
}

TEST(a_dropped_ball_is_like_the_selected_one_whatever_the_defaults_say)
{
    static const char *const flags[] = {"fixed", "Sink", "goal=on"};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        pane_play("--paused", text_of("world 16 9\nball 2 2 mass=7\ndefault ball %s\n", flags[i]));
        pane_press("a Tab i");
        SEE("ball2 x=");
        SEE("mass        7.0000 kg");
        pane_quit();
    }
}

TEST(a_typed_action_is_performed_or_refused_with_the_reason)
{
    pane_play("--paused", TABLE);
    pane_type(":kick cua 3 4\r");
    SEE("Action: kick cua 3 4");
    CHECK_AT_LEAST(pane_count("cua"), 2);
    pane_press("Left Left Left Left BSpace e Enter");
    SEE("v=5.00");
    pane_quit();
}

TEST(when_a_sink_takes_the_ball_the_next_is_selected)
{
    pane_play("--paused", "world 16 9\nball 2 2 velocity=4,0 name=a\nball 9 7 name=b\n"
                          "ball 5 2 sink\n");
    pane_press(">");
    SEE("a was removed; b is selected now");
    pane_quit();
}

TEST(reaching_the_goal_shows_the_time_taken)
{
    pane_play("--paused", "world 16 9\nball 2 2 velocity=4,0 name=a\nball 6 2 goal\n");
    pane_press(">");
    SEE("a got there in 0.75 s");
    pane_press(".");
    SEE("goal 0.75 s");
    pane_press("<");
    SEE_NO("goal");
    pane_quit();
}
