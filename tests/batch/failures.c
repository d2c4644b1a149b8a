/* Bad command lines, and output that cannot be written. */
#include "support/check.h"
#include "support/shell.h"

#include <unistd.h>

static void check_misuse(const char *words, const char *complaint)
{
    struct outcome outcome = shell("\"$PHYS2D\" %s", words);
    CHECK_EQUAL(outcome.status, 2);
    CHECK_TEXT(outcome.out, "");
    CHECK_CONTAINS(outcome.err, complaint);
}

TEST(a_bad_command_line_is_explained_and_exits_with_2)
{
    check_misuse("", "give a command");
    check_misuse("maze", "not a command");
    check_misuse("trace", "needs a level");
    check_misuse("trace maze pinball", "one level");
    check_misuse("trace maze --tiem 2", "did you mean --time?");
    check_misuse("trace maze --time", "needs a value");
    check_misuse("trace maze --time -1", "not \"-1\"");
    check_misuse("trace maze --every 0,5", "such as 0.1");
    check_misuse("trace maze --threads 1.5", "whole number");
    check_misuse("trace maze --only nobody", "matches no body");
    check_misuse("stats maze --only player", "whole world");
    check_misuse("draw maze --size 80", "80x24");
    check_misuse("draw maze --size 0x5", "80x24");
    check_misuse("draw maze --glyphs dots", "sextants, braille, blocks or ascii");
    check_misuse("draw maze --format png", "text, ansi or svg");
    check_misuse("draw maze --format cast", "draw cannot write cast");
    check_misuse("film maze --format text", "svg or cast for film");
    check_misuse("trace maze --format svg", "trace cannot write svg");
    check_misuse("draw maze --trails", "--format svg --trails");
    check_misuse("film maze --trails", "--format svg --trails");
}

TEST(a_file_name_cannot_send_an_escape_sequence)
{
    CHECK_CONTAINS(shell("\"$PHYS2D\" check '\033[2J'").err, "?[2J: no such file");
    CHECK_CONTAINS(shell("\"$PHYS2D\" '\033[2J'").err, "\"?[2J\"");
}

TEST(a_file_past_the_limit_is_refused_unread)
{
    const char *path = write_file("huge", "world 9 9\n");
    CHECK_OK(truncate(path, 500000000));
    struct outcome outcome = shell("\"$PHYS2D\" check '%s'", path);
    CHECK_EQUAL(outcome.status, 1);
    CHECK_CONTAINS(outcome.err, "limit");
}

TEST(output_that_does_not_fit_is_an_error)
{
    struct outcome outcome = shell("ulimit -f 4 && \"$PHYS2D\" trace maze > \"$HERE/out\"");
    CHECK_EQUAL(outcome.status, 1);
    CHECK_CONTAINS(outcome.err, "cannot write");
    CHECK_EQUAL(shell("\"$PHYS2D\" --help >&-").status, 1);
}

TEST(a_moment_that_is_not_saved_cites_no_line_of_the_unseen_text)
{
    const char *path = write_file("level", "world 9 9\nrope 1 5 4 5 links=1\n"
                                           "at 0 segment 2 4 2 6 name=post");
    struct outcome outcome = shell("\"$PHYS2D\" save '%s' --time 0.1", path);
    CHECK_EQUAL(outcome.status, 1);
    CHECK_CONTAINS(outcome.err, "crossing \"post\", near 2,5");
}

TEST(a_closed_pipe_ends_a_run_that_has_nothing_more_to_print)
{
    struct outcome outcome =
        shell("{ echo world 9 9 | \"$PHYS2D\" events - --time 1e9; echo $? >&2; } | head -n 1");
    CHECK_TEXT(outcome.out, "time,kind,a,b,x,y,impulse\n");
    CHECK_TEXT(outcome.err, "0\n");
}

TEST(a_closed_pipe_is_a_quiet_end)
{
    struct outcome outcome =
        shell("{ \"$PHYS2D\" trace maze --time 1e8; echo $? >&2; } | head -n 1");
    CHECK_TEXT(outcome.out, "time,name,x,y,vx,vy,angle,spin\n");
    CHECK_TEXT(outcome.err, "0\n");
}
