/* The live plots and histograms. */
#include "pane.h"
#include "samples.h"

#include <string.h>

#define MOVER "world 20 20 walls=off\nball 2 3 velocity=4,1 name=bob\n"

/* The column of the last character in a row of ASCII. */
static int end_of_row(int row)
{
    const char *text = pane_row(row);
    int end = (int)strlen(text);
    while (end > 0 && strchr(" \n", text[end - 1]))
        end--;
    return end - 1;
}

TEST(a_levels_plots_show_from_the_start_with_titles_and_units)
{
    pane_play("--paused --glyphs ascii", MOVER "plot bob x\nplot bob vy against=y\n");
    SEE("bob.x 2.0000");
    SEE("bob.vy 1.0000");
    AWAIT(pane_shows("  m|") && pane_shows("m/s|"));
    AWAIT(pane_shows("+0 --") && pane_shows("- time, s -") && pane_shows("- y, m -"));
    pane_press("> >");
    SEE("bob.x 10.000");
    SEE(" 10|");
    pane_quit();
}

TEST(a_curve_ends_at_the_present_and_follows_a_rewind)
{
    pane_play("--paused --glyphs ascii", MOVER "plot bob vx\nat 6 velocity bob 40 0\n");
    pane_repeat(">", 5);
    SEE("t=5.00");
    struct place top = pane_find("4|", 0);
    int start = top.column + 2, width = end_of_row(pane_find("time, s", 0).row) - start;
    CHECK_NEAR(end_of_row(top.row) - start, width / 2.0, 1);
    const char *before = pane_text();
    pane_repeat(">", 3);
    SEE(" 40|");
    pane_repeat("<", 3);
    AWAIT(strcmp(pane_text(), before) == 0);
    pane_quit();
}

TEST(p_goes_round_the_standard_plots)
{
    pane_play("--paused --glyphs ascii", HEAD_ON);
    SEE_NO("time, s");
    pane_press("p");
    AWAIT(pane_shows("A energy 16.000") && pane_shows("B kinetic 16.000"));
    AWAIT(pane_shows("A px 8.0000") && pane_shows("B py 0"));
    AWAIT(pane_count("time, s") == 2 && pane_shows("J|") && pane_shows("kg m/s|"));
    pane_press("p");
    AWAIT(pane_shows("cue.x") && pane_shows("cue.y"));
    pane_press("p");
    AWAIT(pane_shows("cue.vx 4.0000") && pane_shows("cue.vy 0") && pane_count("time, s") == 2);
    pane_press("p Tab");
    AWAIT(pane_shows("target.vx 0") && pane_shows(" x, m ") && pane_shows(" y, m "));
    pane_press("p");
    SEE_NO("target.vx");
    pane_quit();
}

TEST(p_turns_to_the_plots_that_did_not_fit_and_a_restart_keeps_them)
{
    pane_play("--paused", MOVER "counter laps 7\nplot bob x\nplot bob spin\nplot laps\n");
    AWAIT(pane_shows("bob.spin") && pane_shows("p more"));
    pane_press("> p r");
    AWAIT(pane_shows("laps 7.0000") && pane_shows("t=0.00"));
    SEE_NO("p more");
    pane_press("p");
    SEE("A energy");
    pane_repeat("p", 5);
    SEE("bob.spin");
    pane_quit();
}

TEST(faster_time_widens_a_plot)
{
    pane_play("--paused --glyphs ascii", MOVER "plot bob x\n");
    SEE("-- 10\n");
    pane_press("] ]");
    SEE("-- 50\n");
    pane_quit();
}

TEST(the_labels_of_the_plots_stay_whole_and_apart)
{
    pane_play("--paused --glyphs ascii", "world 160 90\nball 80 45 mass=1e-3 velocity=-0.6,0.15\n");
    pane_press("p");
    pane_resize(76, 24);
    SEE("B kinetic 1.91e-04");
    SEE(" A px -6.00e-04 B py 1.50e-04\n");
    SEE(" -0.0006|");
    SEE_NO("...");
    pane_quit();
}

/* Eight balls lie at x = 1 and four at x = 5, so one bar is full and one half as high. */
TEST(a_histogram_counts_the_members_in_each_bin)
{
    pane_play("--paused --glyphs ascii", "world 20 20\ngrid 1 1 1 8 name=g\nhistogram g x\n"
                                         "every 9 do grid 5 1 1 4 name=h\nhistogram h y\n"
                                         "ball 5 9 name=g.a\nball 5 11 name=g.b\n"
                                         "ball 5 13 name=g.c\nball 5 15 name=g.d\n");
    SEE("g.x mean 2.3333");
    SEE("h.y\n");
    struct place top = pane_find("8|#", 0), foot = pane_find("+1 --", 0);
    int rows = foot.row - top.row, right = end_of_row(foot.row);
    CHECK_EQUAL(end_of_row(foot.row - rows / 2), right);
    CHECK(end_of_row(foot.row - rows / 2 - 2) < right);
    pane_press(".");
    SEE("h.y mean 2.6500");
    pane_quit();
}

TEST(plots_survive_any_window_and_the_loss_of_their_subject)
{
    pane_play("--paused", MOVER "plot bob x\nplot bob y\ngrid 9 9 3 3 name=g\nhistogram g x\n"
                                "at 1.5 remove bob\nat 1.5 remove g\n");
    for (int size = 1; size < 24; size += 2) {
        pane_resize(3 * size, size);
        pane_press(".");
    }
    pane_resize(80, 24);
    pane_press("> >");
    AWAIT(pane_shows("B bob.y\n") && pane_shows("g.x\n"));
    pane_press("p p");
    SEE("No body is selected.");
    pane_quit();
}
