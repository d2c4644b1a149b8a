/* Selecting, and the mouse in play. */
#include "pane.h"
#include "samples.h"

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

TEST(a_restart_keeps_the_body_and_the_control_that_the_player_chose)
{
    pane_play("--paused", TABLE);
    pane_press("Tab d > r > r .");
    SEE("push paused t=0.02");
    SEE("other x=");
    pane_press("a Tab r"); /* this ball is not there at the start */
    SEE("cue x=");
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

TEST(a_drag_goes_on_through_a_pause)
{
    pane_play("", "world 160 90\nball 30 45 name=a\n");
    struct place place = pane_find("@", 0);
    pane_mouse(LEFT_BUTTON, place);
    pane_press("Space");
    SEE("paused");
    pane_mouse(DRAGGING, (struct place){60, place.row});
    AWAIT(pane_reading("x") > 100);
    pane_quit();
}

/* The prompt shows that the release has been handled. */
static double speed_of_a_throw(void)
{
    pane_play("--paused", "world 160 90\nball 30 45 name=a\n");
    struct place place = pane_find("@", 0);
    int column = place.column + 1, row = place.row + 1;
    pane_type(text_of("\033[<0;%d;%dM\033[<32;%d;%dM\033[<0;%d;%dm:", column, row, column + 5, row,
                      column + 5, row));
    SEE("Action:");
    pane_press("C-c");
    return pane_reading("v");
}

/* It is tried again if the machine was so busy that the hand seemed to stop before the release. */
TEST(a_ball_let_go_on_the_move_is_thrown)
{
    AWAIT(speed_of_a_throw() > 0);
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

TEST(a_dropped_ball_shows_though_the_defaults_hide_balls)
{
    pane_play("--paused --glyphs ascii", "world 16 9\ndefault ball hidden\n");
    SEE_NO("@");
    pane_press("a");
    SEE("@");
    pane_quit();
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
