/* Playing a level that has rules: its keys, shots, messages, outcome and successor. */
#include "pane.h"
#include "wire.h"

#include <string.h>

#define BUTTON                                                                                     \
    "world 16 9\nball 2 2 name=a\ncounter down\ncounter up\nplot down\nplot up\n"                  \
    "on press z do count down 1\non release z do count up 1\n"

#define PUTT                                                                                       \
    "world 16 9 floor=1\nball 2 4.5 name=a\ncounter strokes\nplot strokes\nselect a by=shot\n"     \
    "on press enter do count strokes 1\n"

static const char kitty_reply[] = "\033[?0u\033[?31u";

static int times_in(const char *text, const char *words)
{
    int count = 0;
    for (const char *at = text; (at = strstr(at, words)); at++)
        count++;
    return count;
}

static int recorded(const char *action)
{
    return times_in(own_file("tape.txt"), text_of(" %s\n", action));
}

TEST(a_levels_key_comes_before_the_programs_and_is_in_the_hints_and_the_help)
{
    pane_play("", "world 16 9\nball 2 2 name=a\ncounter n\non press x do count n 5\n"
                  "on press e do set a color=red\non press up do say jump\n");
    CHECK_CONTAINS(pane_row(23), "x count n  e a  up jump  arrows steer");
    CHECK(!pane_shows("e edit"));
    pane_press("x");
    SEE("n=5");
    SEE("a x=2.00");
    pane_press("?");
    SEE("set a color=red");
    CHECK(!pane_shows("remove the selected body"));
    pane_quit();
}

TEST(the_help_shows_what_a_press_does_though_the_rule_for_the_release_comes_first)
{
    pane_play("", "world 16 9\non release z do say Dropped\non press z do say Raised\n");
    pane_press("?");
    SEE("say Raised");
    pane_quit();
}

TEST(no_letter_steers_in_the_direction_of_an_arrow_that_the_level_takes)
{
    pane_play("--paused", "world 16 9\nball 2 2 name=a\ncounter n\non press up do count n 1\n");
    pane_press("k y u >");
    SEE("t=1.00");
    SEE("n=1");
    SEE("a x=2.00 y=2.00");
    pane_press("l >");
    AWAIT(pane_reading("x") > 2);
    pane_quit();
}

TEST(without_releases_a_tap_is_let_go_and_two_taps_are_two_presses)
{
    pane_play("", BUTTON);
    pane_press("z");
    SEE("down=1 up=1");
    pane_press("z");
    SEE("down=2");
    double pressed = pane_reading("t");
    AWAIT(pane_reading("t") > pressed + 0.25);
    pane_press("z");
    SEE("down=3 up=3");
    pane_quit();
}

TEST(with_releases_a_key_is_down_until_it_is_let_go_or_the_focus_is_lost)
{
    static struct wire wire = {.replies = kitty_reply};
    wire_open(&wire, "--record tape.txt", BUTTON);
    wire_await(&wire, 0, "\033[>31u");
    wire_send(&wire, "\033[122u\033[122;1:2u");
    AWAIT(wire_carry(&wire) && recorded("press z"));
    wire_carry_for(&wire, 1);
    CHECK_EQUAL(recorded("press z"), 1);
    CHECK_EQUAL(recorded("release z"), 0);
    wire_send(&wire, "\033[122;1:3u\033[122u\033[122;1:3u\033[122u\033[O");
    AWAIT(wire_carry(&wire) && recorded("release z") == 3);
    CHECK_EQUAL(recorded("press z"), 3);
}

TEST(a_rewind_into_a_press_lets_the_key_go_again)
{
    pane_play("--paused --record tape.txt", BUTTON);
    pane_press("z . . .");
    SEE("down=1 up=0");
    pane_press("Space");
    SEE("down=1 up=1");
    pane_press("Space");
    SEE("paused");
    int ticks = (int)(pane_reading("t") * 60 + 0.5);
    pane_repeat(",", ticks - 3);
    SEE("down=1 up=0");
    pane_press(">");
    SEE("down=1 up=1");
    CHECK_EQUAL(recorded("release z"), 1);
    pane_quit();
}

TEST(a_replay_holds_a_key_for_as_long_as_its_recording_says)
{
    pane_play("--paused", BUTTON "at 0.5 press z\nat 3.5 release z\n");
    pane_press("> > < > >");
    SEE("t=3.00");
    SEE("down=1 up=0");
    pane_quit();
}

/* Full power is sqrt(9.81 * 16) m/s, and the floor takes 0.3 * 9.81 m/s each second. */
TEST(a_shot_goes_where_it_is_aimed_with_its_power_and_is_recorded)
{
    pane_play("--paused --record tape.txt", PUTT);
    SEE("arrows aim  Enter strike");
    pane_press("Left");
    SEE("shot 1° 50%");
    pane_press("Right Down");
    SEE("shot 0° 48%");
    pane_press("Enter > > >");
    SEE("t=3.00");
    SEE("strokes=1");
    double stop = 2 + 0.48 * 0.48 * 16 / (2 * 0.3);
    CHECK_NEAR(batch_number(3, "trace tape.txt --time 3"), stop, 1e-3);
    pane_quit();
}

/* A step back lets go of every key, so that the next Enter is not taken for a repeat. */
TEST(a_ball_that_still_moves_is_not_struck_and_the_level_hears_nothing_of_the_key)
{
    pane_play("--paused --record tape.txt", PUTT);
    pane_press("Enter > . , . Enter .");
    SEE("Wait until a has stopped");
    pane_press("Space");
    AWAIT(pane_reading("t") > 2.5);
    CHECK_EQUAL(times_in(own_file("tape.txt"), "kick"), 1);
    CHECK_EQUAL(recorded("press enter") + recorded("release enter"), 2);
    pane_press("Enter");
    SEE("strokes=2");
    pane_quit();
}

TEST(a_ball_that_never_stops_can_be_struck_at_first_and_then_every_ten_seconds)
{
    pane_play("--paused", "world 16 9\nball 2 4.5 velocity=0,3 name=a\nselect a by=shot\n"
                          "counter strokes\non press enter do count strokes 1\n");
    pane_press("Enter > > > > > > > > > . , . Enter .");
    SEE("Wait until a has stopped, or 1 s more.");
    SEE("strokes=1");
    pane_press("> , . Enter >");
    SEE("strokes=2");
    pane_press("< < Enter .");
    SEE("or 1 s more");
    SEE("strokes=1");
    pane_quit();
}

TEST(the_path_on_show_is_the_one_that_the_ball_then_takes)
{
    pane_play("--paused --glyphs ascii",
              "world 16 9 floor=1 walls=off\nball 2 4.5 radius=0.05 name=a\nsegment 4 2.5 8 6.5 "
              "friction=0\nselect a by=shot\n");
    const char *aiming = pane_text();
    pane_press("Enter >");
    SEE("t=1.00");
    CHECK_AT_LEAST(pane_reading("y"), 5);
    struct place ball = pane_find("@", 0);
    for (int row = 0; row < ball.row; row++)
        aiming = strchr(aiming, '\n') + 1;
    CHECK_AT_LEAST(strcspn(aiming, "\n"), ball.column + 1);
    CHECK(aiming[ball.column] != ' ');
    pane_quit();
}

TEST(messages_labels_and_a_loss_are_shown_and_a_rewind_takes_the_loss_back)
{
    pane_play("--paused", "world 16 9\ncounter lives 3\nlabel 8 1 The 洞 \033[2J#1\n"
                          "at 0.5 say Look out\nat 1.5 count lives -3\nat 1.5 lose Too slow\n");
    SEE("The 洞 ?[2J#1");
    pane_press(">");
    SEE("Look out");
    pane_press(">");
    SEE("You lost in 1.50 s. Too slow");
    CHECK_EQUAL(pane_count("lives=0"), 2);
    pane_press("Escape");
    SEE_NO("You lost");
    SEE("lost 1.50 s");
    pane_press("<");
    SEE("lives=3");
    CHECK(!pane_shows("lost") && !pane_shows("Look out"));
    pane_quit();
}

TEST(in_a_small_window_the_banner_goes_below_a_message)
{
    pane_play("--paused",
              "world 16 9\ncounter n\nat 0.5 win Well done\n"
              "at 0.5 say The door has opened, and the way to the treasure lies clear "
              "ahead of you. Hurry, before the guards return from their long supper.\n");
    pane_resize(40, 9);
    AWAIT(strstr(pane_row(8), "q quit"));
    pane_press(">");
    SEE("supper.");
    SEE("You won in 0.50 s. Well done");
    SEE("Esc close");
    pane_quit();
}

TEST(enter_leads_on_after_a_win_and_counters_carry_into_restarts_and_recordings)
{
    write_file("second.txt", "title Second\n" PUTT "counter own 4\n");
    pane_play("--paused --record tape.txt", PUTT "ball 5 4.5 goal\nnext second\n");
    pane_press("Enter >");
    SEE("Enter next level");
    pane_press("Enter");
    SEE("Second  ");
    SEE("strokes=1 own=4");
    pane_press("Enter >");
    SEE("strokes=2");
    CHECK_EQUAL(batch_number(2, "measure tape.txt --time 1"), 2);
    pane_press("r");
    SEE("strokes=1");
    pane_quit();
}

TEST(after_the_last_win_the_banner_the_hints_and_the_help_agree_on_enter)
{
    pane_play("--paused", "world 9 9\nat 0 win\n");
    pane_press(".");
    AWAIT(pane_count("Enter levels") == 2);
    pane_press("?");
    SEE("go to the list of levels");
    CHECK(!pane_shows("next level"));
    pane_press("Enter");
    SEE("choose a level");
    pane_quit();
}

TEST(a_next_level_that_is_missing_or_bad_is_reported_and_a_shipped_one_is_found)
{
    static const char *const names[] = {"nowhere", "bad.txt", "maze"};
    static const char *const answers[] = {"The next level, nowhere, is neither",
                                          "bad.txt:2:1:", "Maze"};
    write_file("bad.txt", "world 9 9\nbal 1 1\n");
    for (size_t i = 0; i < 3; i++) {
        pane_play("--paused", text_of("world 9 9\nat 0 win\nnext %s\n", names[i]));
        pane_press(". Enter");
        SEE(answers[i]);
        pane_quit();
    }
}

/* 80 columns show 40 m, so the labels are 20 columns apart. */
TEST(the_view_starts_as_wide_as_the_level_asks_and_follows_the_ball)
{
    pane_play("--paused", "world 400 20\nview follow width=40\nball 5 10 velocity=100,0\n"
                          "label 10.25 15 One\nlabel 20.25 15 Two\nlabel 205 15 Far\n");
    CHECK_EQUAL(pane_find("Two", 0).column - pane_find("One", 0).column, 20);
    CHECK(!pane_shows("Far"));
    pane_press("> >");
    SEE("Far");
    CHECK(!pane_shows("One"));
    pane_quit();
}

TEST(the_list_groups_the_shipped_levels_by_kind)
{
    pane_run("\"$PHYS2D_TUI\"");
    pane_resize(80, 50);
    SEE("Showpieces");
    static const char *const in_order[] = {"Games", " maze ",     "Experiments",
                                           " pi ",  "Showpieces", " cloth "};
    for (size_t i = 1; i < sizeof in_order / sizeof *in_order; i++)
        CHECK(pane_find(in_order[i - 1], 0).row < pane_find(in_order[i], 0).row);
    CHECK_EQUAL(pane_find("Two double", 0).column, pane_find("An engine", 0).column);
    pane_mouse(LEFT_BUTTON, pane_find(" cloth ", 0));
    SEE("> cloth");
    pane_quit();
}
