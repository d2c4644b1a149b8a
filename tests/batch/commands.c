/* What each command prints. */
#include "support/check.h"
#include "support/shell.h"

/* At 4 ticks a second, every number here is exact. The balls meet at 1 s and trade speeds. */
static const char PAIR[] = "world 20 8 rate=4\ndefault ball bounce=1 friction=0\n"
                           "ball 2 4 velocity=2,0 name=a\nball 5 4 name=b\nball 18 1 fixed\n";

static const char *run(const char *level, const char *words)
{
    return shell_ok("\"$PHYS2D\" %s - < '%s'", words, write_file("level.txt", level));
}

TEST(trace_prints_what_can_move_at_the_start_each_interval_and_the_end)
{
    CHECK_TEXT(run(PAIR, "trace --time 0.75 --every 0.5"),
               "time,name,x,y,vx,vy,angle,spin\n0,a,2,4,2,0,0,0\n0,b,5,4,0,0,0,0\n"
               "0.5,a,3,4,2,0,0,0\n0.5,b,5,4,0,0,0,0\n0.75,a,3.5,4,2,0,0,0\n0.75,b,5,4,0,0,0,0\n");
}

TEST(times_round_to_whole_ticks_and_default_to_every_tick_for_ten_seconds)
{
    CHECK_TEXT(run(PAIR, "stats --time=0.6 --every 0.001 -- > \"$HERE/out\""), "");
    CHECK_TEXT(shell_ok("cut -d, -f1 \"$HERE/out\""), "time\n0\n0.25\n0.5\n");
    CHECK_TEXT(shell_ok("\"$PHYS2D\" stats \"$HERE/level.txt\" | sed -n '42,$s/,.*//p'"), "10\n");
}

TEST(stats_prints_the_sums_of_mechanics)
{
    CHECK_TEXT(
        run("world 9 9 gravity=0,-10\nball 5 4 mass=2 velocity=3,0 spin=4", "stats --time 0"),
        "time,energy,kinetic,px,py,overlap,crossings,awake\n0,91,11,6,0,0,0,1\n");
}

TEST(measure_prints_each_plotted_quantity_once_in_the_order_of_the_file)
{
    const char *plots = "plot b vx against=x\nplot px\nplot B X\nhistogram a y\nplot hits\n"
                        "counter hits\non hit a b do count hits 1\n";
    CHECK_TEXT(run(text_of("%s%s", PAIR, plots), "measure --time 2 --every 1.5"),
               "time,b.vx,b.x,px,hits\n0,0,5,2,0\n1.5,2,6,2,1\n2,2,7,2,1\n");
}

TEST(measure_leaves_a_cell_empty_while_its_subject_does_not_exist)
{
    CHECK_TEXT(run("world 9 9\nat 0.5 ball 3 4 name=a\nat 1.5 remove a\nplot a x\nplot a y",
                   "measure --time 2 --every 1"),
               "time,a.x,a.y\n0,,\n1,3,4\n2,,\n");
}

TEST(measure_prints_the_mean_force_since_the_row_before)
{
    const char *level = write_file("level.txt", "world 9 9\nball 5 8 fixed name=hook\n"
                                                "ball 5 4 name=a\nlink hook a name=rod\n"
                                                "at 0 push a 0 -8 for=3\nplot rod force");
    CHECK_TEXT(shell_ok("\"$PHYS2D\" measure '%s' --time 4 --every 2 | "
                        "awk -F, 'NR > 1 { printf \"%%.1f \", $2 }'",
                        level),
               "0.0 8.0 4.0 ");
}

TEST(measure_prints_rows_of_any_length)
{
    shell_ok("awk 'BEGIN { print \"world 9000 9\\ngrid 1.123456789012 1 5000 1 pitch=1.5 name=g\"; "
             "for (i = 0; i < 5000; i++) print \"plot g.\" i \" x\" }' > \"$HERE/wide\"");
    CHECK_TEXT(shell_ok("\"$PHYS2D\" measure \"$HERE/wide\" --time 0.03 | "
                        "awk -F, '{ print NF, int($NF) }'"),
               "5001 0\n5001 7499\n5001 7499\n5001 7499\n");
}

TEST(measure_refuses_a_level_with_no_plot)
{
    struct outcome outcome = shell("\"$PHYS2D\" measure '%s'", write_file("level.txt", PAIR));
    CHECK_EQUAL(outcome.status, 1);
    CHECK_TEXT(outcome.out, "");
    CHECK_CONTAINS(outcome.err, "nothing to measure: add a plot");
}

static void check_clash(const char *lines, const char *complaint)
{
    const char *level = write_file("level.txt", text_of("%s%s", PAIR, lines));
    struct outcome outcome = shell("\"$PHYS2D\" measure '%s' --time 0", level);
    CHECK_EQUAL(outcome.status, 1);
    CHECK_TEXT(outcome.out, "");
    CHECK_CONTAINS(outcome.err, complaint);
    CHECK_TEXT(shell_ok("\"$PHYS2D\" check '%s'", level), "");
}

TEST(measure_refuses_to_give_two_columns_one_name)
{
    check_clash("counter time\nplot time", "two columns would be named \"time\"");
    check_clash("counter Time\nplot energy against=time", "named \"Time\"");
    check_clash("counter b.x\nplot b.x\nplot b x", "named \"b.x\"");
    CHECK_TEXT(run(text_of("%scounter time\nplot b x", PAIR), "measure --time 0"),
               "time,b.x\n0,5\n");
}

TEST(events_prints_each_impact_at_its_moment)
{
    CHECK_TEXT(
        run("world 20 8 rate=4\nball 1.75 4 velocity=-2,0 bounce=1 name=a", "events --time 2"),
        "time,kind,a,b,x,y,impulse\n0.625,impact,a,left,0,4,4\n");
}

TEST(crossings_prints_how_and_where_segments_meet)
{
    const char *level = "world 9 9\nsegment 3 0 3 8 name=a\nsegment 1 1 7 4 name=b\n"
                        "segment 3 6 3 9 name=c\nsegment 7 4 8 8 name=d";
    CHECK_TEXT(run(level, "crossings"),
               "a,b,kind,x,y\na,b,cross,3,2\na,c,overlap,3,7\nb,d,touch,7,4\n");
    CHECK_TEXT(run(level, "crossings --only D"), "a,b,kind,x,y\nb,d,touch,7,4\n");
}

TEST(only_keeps_bodies_by_name_and_by_group)
{
    const char *level = "world 9 9\nball 1 1 name=g2\nball 1 3 name=b\ngrid 5 5 2 1 name=g\n"
                        "at 0 ball 7 1 name=late";
    run(level, "trace --time 1 --every 1 --only G --only late > \"$HERE/out\"");
    CHECK_TEXT(shell_ok("cut -d, -f2 \"$HERE/out\""), "name\ng.0\ng.1\ng.0\ng.1\nlate\n");
}

TEST(only_knows_the_bodies_that_rules_add)
{
    CHECK_CONTAINS(run("world 9 9\nball 1 1 velocity=-9,0\non hit left do ball 5 5 name=drop",
                       "trace --time 1 --every 1 --only drop"),
                   "\n1,drop.0,5,5,");
    CHECK_TEXT(run("world 9 9\nevery 9 do ball 5 5 name=drop", "events --time 1 --only drop"),
               "time,kind,a,b,x,y,impulse\n");
}

TEST(draw_prints_as_many_rows_as_asked)
{
    run(PAIR, "draw --size 40x8 --glyphs ascii > \"$HERE/out\"");
    CHECK_TEXT(shell_ok("awk 'length > 40 || /[^ -~]/ { print } END { print NR }' \"$HERE/out\""),
               "8\n");
    CHECK_CONTAINS(shell_ok("cat \"$HERE/out\""), "@");
}

TEST(save_prints_a_level_that_starts_at_the_time_asked)
{
    CHECK_CONTAINS(run(PAIR, "save --time 2"),
                   "\nball 7 4 name=b velocity=2,0 bounce=1 friction=0\n");
}

TEST(check_is_silent_on_good_levels_and_reports_every_bad_one)
{
    write_file("good", PAIR);
    write_file("bad", "world 9 9\nbal 1 1\n");
    CHECK_TEXT(shell_ok("\"$PHYS2D\" check \"$HERE/good\" levels/*.txt 2>&1"), "");
    struct outcome outcome = shell("cd \"$HERE\" && \"$PHYS2D\" check bad none . good");
    CHECK_EQUAL(outcome.status, 1);
    CHECK_TEXT(outcome.out, "");
    CHECK_TEXT(outcome.err, "bad:2:1: \"bal\" is not a statement: did you mean \"ball\"?\n"
                            "none: no such file, nor a shipped level of that name\n"
                            ".: this is a folder: name a level file in it\n");
}

TEST(a_shipped_level_is_found_by_name_from_any_folder_unless_a_file_has_it)
{
    const char *maze = shell_ok("\"$PHYS2D\" save levels/maze.txt");
    CHECK_TEXT(shell_ok("cd \"$HERE\" && \"$PHYS2D\" save maze"), maze);
    CHECK_TEXT(shell_ok("cd \"$HERE\" && \"$PHYS2D\" save levels/maze.txt"), maze);
    write_file("maze", "world 1 2");
    CHECK_TEXT(shell_ok("cd \"$HERE\" && \"$PHYS2D\" save maze"), "world 1 2\n");
    write_file("mine.txt", "world 3 4");
    CHECK_TEXT(shell_ok("cd \"$HERE\" && \"$PHYS2D\" save mine"), "world 3 4\n");
}

TEST(rows_reach_a_pipe_while_a_long_run_goes_on)
{
    const char *path = write_file("empty", "world 1 1");
    CHECK_TEXT(
        shell_ok("cd \"$HERE\" && mkfifo pipe && { \"$PHYS2D\" events '%s' --time 1e9 >pipe & "
                 "head -n 1 pipe; wait $!; }",
                 path),
        "time,kind,a,b,x,y,impulse\n");
}

TEST(events_has_a_row_for_the_action_that_decides_a_run_and_none_for_a_goal)
{
    const char *path = write_file("game", "world 9 9\nat 1 lose Too late\nat 2 win");
    CHECK_TEXT(shell_ok("\"$PHYS2D\" events '%s' | tail -n +2", path), "1,lose,,,,,\n");
    path = write_file("goal", "world 9 9\nball 2 2\nball 2 2 goal\nat 2 win");
    CHECK_TEXT(shell_ok("\"$PHYS2D\" events '%s' | cut -d, -f2", path), "kind\nenter\n");
}
