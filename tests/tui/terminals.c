/* A good guest in any terminal. */
#include "pane.h"
#include "samples.h"

#include <signal.h>
#include <string.h>

static bool is_restored(void)
{
    return strcmp(pane_tmux("display -p '#{alternate_on}#{mouse_any_flag}#{cursor_flag}'"),
                  "001\n") == 0;
}

TEST(every_way_out_restores_the_terminal)
{
    static const int signals[] = {0, SIGINT, SIGTERM, SIGQUIT, SIGABRT};
    write_file("level.txt", MOVING);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        pane_run("ulimit -c 0; before=$(stty -g)\n"
                 "sh -c 'echo $$ >.pid; exec \"$PHYS2D_TUI\" --paused level.txt'; echo status=$?\n"
                 "test \"$(stty -g)\" = \"$before\"");
        SEE("t=");
        CHECK(!is_restored());
        if (signals[i])
            kill(pane_program(), signals[i]);
        else
            pane_press("C-c");
        SEE("exit=0");
        CHECK(is_restored() && pane_shows(text_of("status=%d", signals[i] ? 128 + signals[i] : 0)));
    }
}

TEST(a_crash_keeps_the_unsaved_edits)
{
    pane_play("--paused", MOVING);
    pane_type("e:ball 7 7\r:ball 8");
    SEE("Add: ball 8");
    kill(pane_program(), SIGABRT);
    SEE("the unsaved edits are in level.txt.recovered");
    CHECK(is_restored());
    CHECK_CONTAINS(own_file("level.txt.recovered"), "ball 7 7\n\n# Being typed: ball 8\n");
}

TEST(pasted_lines_that_were_not_yet_accepted_are_recovered_as_comments)
{
    pane_play("--paused", "world 9 9\n");
    pane_type("e\033[200~ball 1 1\nbal 2 2\nball 3 3\033[201~");
    SEE("bal 2 2↵ball 3 3");
    kill(pane_program(), SIGTERM);
    SEE("the unsaved edits are in level.txt.recovered");
    CHECK_TEXT(own_file("level.txt.recovered"),
               "world 9 9\n\n# Being typed: ball 1 1\n# bal 2 2\n# ball 3 3\n");
}

TEST(ctrl_z_gives_the_terminal_back_and_the_time_away_is_not_simulated)
{
    write_file("level.txt", MOVING);
    pane_run("PS1='ready> ' ENV= sh -i");
    SEE("ready>");
    pane_type("\"$PHYS2D_TUI\" --paused level.txt\r");
    SEE("t=0.00");
    double start = pane_clock();
    pane_press("Space C-z");
    AWAIT(is_restored() && pane_count("ready>") == 2);
    SEE_NO("[0n");
    pane_type("sleep 0.5; fg\r");
    AWAIT(!is_restored());
    pane_press("Space");
    SEE("paused");
    CHECK_AT_MOST(pane_reading("t"), pane_clock() - start - 0.5 + 0.02);
    pane_mouse(RIGHT_BUTTON, (struct place){9, 9});
    pane_press("Tab");
    SEE("ball1 x=");
    pane_press("q");
    AWAIT(is_restored() && pane_count("ready>") == 3);
}

/* Suspends a job that has an unsaved edit, and types a line that must end it. */
static void check_suspended_job_is_killed_by(const char *line)
{
    write_file("level.txt", MOVING);
    pane_run("PS1='ready> ' ENV= sh -i");
    SEE("ready>");
    pane_type("\"$PHYS2D_TUI\" level.txt\r");
    SEE("t=");
    pane_press("e b C-z");
    AWAIT(is_restored() && pane_count("ready>") == 2);
    pane_type(line);
    SEE("the unsaved edits are in");
    CHECK(is_restored());
}

TEST(a_suspended_job_can_be_killed)
{
    check_suspended_job_is_killed_by("kill %1; bg\r");
}

/* In the background it stops as it tries to take the terminal. */
TEST(a_job_that_waits_in_the_background_for_the_terminal_can_be_killed)
{
    check_suspended_job_is_killed_by(
        "bg; until grep -q Stopped list; do jobs >list; done 2>/dev/null; kill %1; bg\r");
}

TEST(any_window_size_will_do_whatever_lines_and_columns_say)
{
    static const int sizes[][2] = {{1, 1}, {5, 2}, {2, 30}, {300, 100}, {20, 6}, {132, 43}};
    write_file("level.txt", MOVING);
    pane_run("LINES=10 COLUMNS=40 \"$PHYS2D_TUI\" level.txt");
    SEE("t=");
    pane_press("i p");
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        pane_resize(sizes[i][0], sizes[i][1]);
        if (sizes[i][0] >= 20)
            AWAIT(strstr(pane_row(sizes[i][1] - 1), "q quit"));
    }
    AWAIT(strlen(pane_row(0)) == 132);
    pane_quit();
}

TEST(wide_characters_line_up)
{
    static const char *const titles[] = {"球と壁 e\xcc\x81",
                                         "球球球球球球球球球球球球球球球球球球球球球球球球球"};
    for (size_t i = 0; i < 2; i++) {
        pane_play("--paused", text_of("title %s\nworld 9 9\nball 2 3 name=玉\n", titles[i]));
        SEE("玉 x=2.00 y=3.00");
        CHECK_EQUAL(pane_shows(titles[i]), i == 0);
        const char *row = pane_row(0);
        int columns = 0;
        for (; *row != '\n'; row++)
            columns += (*row & 0x80) == 0 || *row == '\xe2' ? 1 : (*row & 0xf0) == 0xe0 ? 2 : 0;
        CHECK_EQUAL(columns, 79);
        pane_quit();
    }
}

TEST(unknown_sequences_are_swallowed_and_either_spelling_of_an_arrow_works)
{
    pane_play("--paused", TABLE);
    pane_type("\033[99;5q\033[?1;2r\033]11;rgb:qq\007\033Pq\033\\\033[[Q\033OC");
    SEE("→");
    /* In two parts, and again if the machine was so busy that the first part timed out. */
    AWAIT((pane_type("\033["), pane_type("D"), pane_shows("←")));
    pane_type("\033[200~xq\033[201~");
    SEE("Pasted text");
    pane_press("C-s Tab");
    SEE("other x=");
    pane_quit();
}

TEST(without_a_terminal_or_with_a_bad_level_it_refuses_before_touching_the_screen)
{
    struct outcome outcome =
        shell("\"$PHYS2D_TUI\" --record \"$HERE/recording\" levels/box.txt </dev/null");
    CHECK(outcome.status == 1 && !*outcome.out);
    CHECK_CONTAINS(outcome.err, "ssh -t");
    shell_ok("test ! -e \"$HERE/recording\"");

    outcome = shell("\"$PHYS2D_TUI\" %s", write_file("bad.txt", "world 9 9\n bal 1 1\n"));
    CHECK(outcome.status == 1 && !*outcome.out);
    CHECK_CONTAINS(outcome.err, "bad.txt:2:2: ");

    pane_run("TERM=dumb \"$PHYS2D_TUI\" box");
    SEE("exit=1");
    SEE("cannot move its cursor");
}

TEST(bad_usage_is_told_apart)
{
    static const char *const misuses[] = {"--fps 0", "--glyphs runes", "--record", "a b", "--what"};
    for (size_t i = 0; i < sizeof misuses / sizeof *misuses; i++)
        CHECK_EQUAL(shell("\"$PHYS2D_TUI\" %s", misuses[i]).status, 2);
    CHECK_CONTAINS(shell_ok("\"$PHYS2D_TUI\" --help"), "--paused");
    CHECK_CONTAINS(shell_ok("\"$PHYS2D_TUI\" --version"), "phys2d-tui ");
}
