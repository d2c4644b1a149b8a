/* Pause, step, speed, rewind and recording. */
#include "pane.h"
#include "samples.h"

#include <poll.h>
#include <signal.h>
#include <string.h>

TEST(steps_go_one_tick_on_or_back_and_r_restarts)
{
    pane_play("--paused", MOVING);
    pane_repeat(".", 12);
    SEE("x=86.00");
    pane_repeat(",", 6);
    SEE("x=83.00");
    pane_repeat(",", 7);
    SEE("This is the start");
    pane_press("Space");
    AWAIT(pane_reading("t") > 0.2);
    pane_press("Space r");
    SEE("paused t=0.00");
    CHECK_EQUAL(pane_reading("x"), 80);
    pane_quit();
}

TEST(a_fall_back_is_told_once_and_marks_the_status_until_it_is_rewound)
{
    pane_play("--paused", "world 99 99\nat 0.05 grid 50 50 12 12 pitch=0.001\n");
    pane_repeat(".", 3);
    SEE("t=0.05");
    CHECK(!pane_shows("fall-back"));
    pane_press(".");
    SEE("At 0.0666667 s, bodies lay in too dense a heap");
    CHECK_CONTAINS(pane_row(0), "fall-back");
    pane_press(".");
    SEE("t=0.08");
    CHECK(!pane_shows("At 0.08"));
    pane_press(",");
    SEE("paused t=0.07");
    CHECK_CONTAINS(pane_row(0), "fall-back");
    pane_press(",");
    SEE("paused t=0.05");
    CHECK(!pane_shows("fall-back"));
    pane_press(".");
    SEE("At 0.0666667 s");
    pane_quit();
}

/* Only upper bounds are checked, since a busy machine may always be slower. */
TEST(time_never_runs_faster_than_the_speed_that_is_shown)
{
    pane_play("--paused", MOVING);
    double start = pane_clock();
    pane_press("Space");
    AWAIT(pane_reading("t") >= 0.5);
    CHECK_AT_LEAST(pane_clock() - start, 0.5);

    pane_press("Space r [ [ [");
    SEE("paused 1/8x t=0.00");
    start = pane_clock();
    pane_press("Space");
    AWAIT(pane_reading("t") >= 0.05);
    CHECK_AT_LEAST(pane_clock() - start, 0.4);

    pane_repeat("]", 9);
    AWAIT(pane_reading("t") > 40); /* longer than a test waits in real time */
    pane_quit();
}

/* Real time would take about a nanosecond for each ball in a tick. */
TEST(a_level_too_heavy_for_real_time_says_so_and_keys_still_answer)
{
    pane_play("", "world 500 300 rate=100000\ngrid 3 3 120 70 pitch=4 scatter=10\n");
    SEE("slowed to");
    pane_press("?");
    SEE("Keys");
    pane_quit();
}

/* The saved moment spells every number in full, so equal text means equal bits. */
static void save_moment(const char *name)
{
    pane_press("W C-u");
    pane_type(text_of("%s\r", name));
    SEE(text_of("Saved this moment as %s", name));
}

/* Every ball has thousands of impacts in one tick, which takes seconds. */
#define HEAVY "world 400 400 rate=1\ngrid 2 2 150 150 pitch=2.5 scatter=3000 bounce=1 friction=0\n"

TEST(keys_answer_in_the_middle_of_a_tick)
{
    pane_play("--paused", HEAVY);
    pane_press(". ?");
    SEE("Keys");
    pane_press("Tab");
    SEE("grid1.1 x=");
    pane_press("Tab Tab Tab i"); /* each gives up a tick, and the next one starts afresh */
    SEE("grid1.4 x=");
    SEE("stepping t=0.00");
    pane_press("Space");
    SEE("paused t=0.00");
    pane_quit();
}

/* At 100 ticks a second, each tick of this gas takes long enough to go on in the background. */
#define HOT_GAS "grid 2 2 38 38 pitch=2.5 scatter=30000 bounce=1 friction=0\n"

TEST(a_rewind_is_shown_as_done_when_its_last_tick_took_long)
{
    pane_play("--paused", "world 100 100 rate=100\n" HOT_GAS);
    pane_press(". .");
    SEE("paused t=0.02");
    pane_press(",");
    SEE("paused t=0.01");
    pane_quit();
}

TEST(a_moment_that_is_saved_during_a_rewind_is_named_for_where_the_rewind_ends)
{
    pane_play("--paused", "world 100 100 rate=100\n" HOT_GAS);
    pane_press(". .");
    SEE("paused t=0.02");
    pane_press(", W");
    SEE("Save as: level-0.01s.txt");
}

/* In slow motion a tap lasts for one tick. The gas is there for the first tick alone. */
TEST(an_arrow_in_the_middle_of_a_tick_steers_in_the_next)
{
    pane_play("--paused",
              "world 200 100 rate=100\nball 150 50 name=cue\nsegment 100 0 100 100\n" HOT_GAS
              "at 0.01 remove grid1\n");
    pane_press("[ [ [ [ . Right .");
    SEE("paused 1/16x t=0.02");
    CHECK(pane_reading("v") > 0);
    pane_quit();
}

/* The batch program takes as long over the jump as this one would. */
TEST(time_stands_still_under_the_help_and_then_goes_on)
{
    pane_play("", "world 9 9\nball 4 4 velocity=1,0\n");
    pane_press("?");
    SEE("Keys");
    const double time = pane_reading("t");
    shell_ok("sleep 0.3");
    pane_press("Down");
    CHECK_EQUAL(pane_reading("t"), time);
    pane_press("?");
    AWAIT(pane_reading("t") > time);
    pane_quit();
}

TEST(a_jump_stands_still_under_a_prompt_and_then_goes_on)
{
    pane_play("--paused", "world 100 100 rate=100\n" HOT_GAS "at 0.01 remove grid1\n");
    pane_press("> :");
    SEE("Action:");
    double time = pane_reading("t");
    shell_ok("\"$PHYS2D\" stats \"$HERE/level.txt\" --time 1");
    pane_type("z");
    SEE("Action: z");
    CHECK_EQUAL(pane_reading("t"), time);
    pane_press("C-c");
    SEE("paused t=1.00");
    pane_quit();
}

/* No copy of the level is ready for this tick, so the present has to be replayed from the start. */
TEST(space_stops_a_jump_in_a_long_tick_that_came_without_warning)
{
    pane_play("--paused", "world 400 400 rate=100\nball 390 390 velocity=0,-100\n"
                          "at 0.05 grid 2 2 150 150 pitch=2.5 scatter=30000 bounce=1 friction=0\n");
    for (int i = 0; i < 3; i++) {
        pane_press(">");
        SEE("stepping t=0.05");
        pane_press("Space");
        SEE("paused t=0.05");
        CHECK_EQUAL(pane_reading("y"), 385);
    }
    pane_quit();
}

/* Stopping the program in the middle of ticks makes them overdue, whatever the machine. */
TEST(a_tick_that_goes_on_in_a_background_thread_changes_nothing_in_the_run)
{
    pane_play("--record recording.txt", "world 100 60 rate=4\ngrid 3 3 40 25 pitch=2.2 scatter=300 "
                                        "bounce=1 friction=0\n");
    pane_repeat("]", 6);
    for (int i = 0; i < 4; i++) {
        double time = pane_reading("t");
        AWAIT(pane_reading("t") > time);
        kill(pane_program(), SIGSTOP);
        poll(NULL, 0, 160);
        kill(pane_program(), SIGCONT);
        pane_press(i % 2 ? "Tab" : "Up");
    }
    pane_press("Space . i"); /* the step leaves no input at the moment that is saved */
    SEE("kinetic");
    SEE("paused 64x");
    save_moment("played.txt");
    shell_ok("cd \"$HERE\" && \"$PHYS2D\" save recording.txt --time %g >batch.txt",
             pane_reading("t"));
    CHECK_TEXT(own_file("batch.txt"), own_file("played.txt"));
    pane_quit();
}

TEST(a_minute_can_be_rewound_with_its_inputs_and_goes_on_from_there)
{
    pane_play("--paused", MOVING "ball 20 20 radius=9 velocity=-11,5\n");
    pane_press("> Up > Left >");
    SEE("t=3.00");
    save_moment("then.txt");
    pane_press("> Down");
    pane_repeat(">", 69);
    SEE("t=73.00");
    pane_repeat("<", 70);
    save_moment("again.txt");
    CHECK_TEXT(own_file("again.txt"), own_file("then.txt"));
    pane_press("Space");
    AWAIT(pane_reading("t") > 3);
    pane_quit();
}

TEST(only_the_last_ten_minutes_are_kept)
{
    pane_play("--paused", "world 160 90 rate=2\nball 80 45 velocity=3,1 bounce=1 friction=0\n");
    pane_press("Up");
    pane_repeat(">", 800);
    pane_press("Left");
    pane_repeat(">", 50);
    SEE("t=850.00");
    const char *then = pane_row(0);
    pane_repeat(">", 50);
    pane_repeat("<", 50);
    pane_press("i");
    AWAIT(pane_shows("kinetic") && strcmp(pane_row(0), then) == 0);
    pane_repeat("<", 850);
    SEE("Nothing earlier is remembered");
    CHECK_BETWEEN(pane_reading("t"), 1, 300);
    pane_quit();
}

TEST(a_recording_replays_bit_for_bit_in_both_programs_after_a_rewind_and_a_kill)
{
    pane_play("--paused --record recording.txt",
              "world 16 9 gravity=0,-9.81\ngrid 2 2 5 2 scatter=3");
    pane_press("Up > a Tab Right . . . d d Left > x Up > Down > < , , , u >");
    pane_repeat(".", 3);
    SEE("rec drive paused t=4.05");
    save_moment("played.txt");
    kill(pane_program(), SIGKILL);
    AWAIT(strstr(pane_tmux("capture-pane -p -J"), "exit=137")); /* it may wrap anywhere */

    shell_ok("cd \"$HERE\" && \"$PHYS2D\" save recording.txt --time 4.05 >batch.txt");
    CHECK_TEXT(own_file("batch.txt"), own_file("played.txt"));
    pane_play("--paused", own_file("recording.txt"));
    pane_press("> > > > . . .");
    SEE("t=4.05");
    save_moment("replayed.txt");
    CHECK_TEXT(own_file("replayed.txt"), own_file("played.txt"));
    pane_quit();
}

TEST(the_recording_in_progress_opens_as_the_take_that_is_kept)
{
    pane_play("--paused --record tape.txt", MOVING);
    pane_type(":velocity cue 0 7\ro");
    SEE("choose a level");
    pane_press("End Enter");
    SEE("tape.txt.1  cue");
    const char *take = own_file("tape.txt.1");
    CHECK_CONTAINS(take, "at 0 velocity cue 0 7\n");
    pane_press("> a R");
    SEE("Loaded tape.txt.1 again");
    pane_press(">");
    SEE("t=1.00");
    CHECK_NEAR(pane_reading("y"), 52, 0.01);
    CHECK_TEXT(own_file("tape.txt.1"), take);
    pane_quit();
}

TEST(nothing_is_saved_over_the_recording_in_progress)
{
    pane_play("--paused --record tape.txt", MOVING);
    pane_type(":velocity cue 0 7\rw\025./tape.txt\r");
    SEE("./tape.txt is the recording");
    CHECK_CONTAINS(own_file("tape.txt"), "at 0 velocity cue 0 7\n");
    pane_press("C-c");
    SEE_NO("Save as");
    pane_quit();
}

TEST(a_restart_an_edit_and_a_reload_each_begin_a_take_and_keep_the_earlier_ones)
{
    pane_play("--paused --record recording.txt", TABLE);
    pane_press("Right . r Tab e b e e u e");
    AWAIT(*own_file("recording.txt.3"));
    write_file("level.txt", "title Second\nworld 9 9\n");
    SEE("Second");
    pane_quit();
    CHECK_CONTAINS(own_file("recording.txt.1"), "at 0 push cue");
    CHECK_CONTAINS(own_file("recording.txt.2"), "at 0 select other");
    CHECK_CONTAINS(own_file("recording.txt.3"), "color=");
    CHECK_CONTAINS(own_file("recording.txt.4"), "title Table");
    CHECK_CONTAINS(own_file("recording.txt"), "title Second");
}

TEST(a_recording_never_replaces_a_file)
{
    const char *precious = write_file("precious.txt", "mine");
    struct outcome outcome = shell("\"$PHYS2D_TUI\" --record %s levels/box.txt", precious);
    CHECK_EQUAL(outcome.status, 1);
    CHECK_CONTAINS(outcome.err, "already exists");
    CHECK_TEXT(own_file("precious.txt"), "mine");
}

TEST(a_recording_that_runs_out_of_room_says_so_and_stays_a_good_level)
{
    write_file("level.txt", TABLE);
    pane_run("(ulimit -f 1; \"$PHYS2D_TUI\" --paused --record recording.txt level.txt)");
    SEE("t=");
    pane_repeat("Tab", 80);
    SEE("The recording has stopped");
    SEE("rec failed");
    pane_press("q");
    SEE("exit=1");
    shell_ok("\"$PHYS2D\" check \"$HERE/recording.txt\"");
}
