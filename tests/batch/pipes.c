/* Pipes that the parent process has made non-blocking, as Node.js and some shells do. */
#include "support/check.h"
#include "support/shell.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Starts a command with a non-blocking pipe as its input or output. Returns the other end. */
static int start_with_pipe(int stream, const char *command)
{
    int ends[2];
    CHECK_OK(setenv("HERE", test_folder(), 1));
    CHECK_OK(pipe(ends));
    CHECK_OK(fcntl(ends[stream], F_SETFL, O_NONBLOCK));
    if (fork() == 0) {
        dup2(ends[stream], stream);
        close(ends[0]);
        close(ends[1]);
        execlp("sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    close(ends[stream]);
    return ends[1 - stream];
}

/* Gives the program time to find the pipe full or empty. One that gives up closes its end. */
static void fall_behind(int end)
{
    CHECK_EQUAL(poll(&(struct pollfd){end, 0, 0}, 1, 500), 0);
}

static void check_ends_well(int end)
{
    int status = -1;
    close(end);
    wait(&status);
    CHECK_EQUAL(status, 0);
}

TEST(a_trace_waits_for_the_slow_reader_of_a_non_blocking_pipe)
{
    write_file("level", "world 20 20\ngrid 1 1 10 10 scatter=1\n");
    const char *command = "\"$PHYS2D\" trace \"$HERE/level\" --time 1 --every 0.02";
    const char *right = shell_ok("%s", command);
    CHECK_AT_LEAST(strlen(right), 1 << 18);

    int end = start_with_pipe(STDOUT_FILENO, command);
    fall_behind(end);
    char bytes[4096];
    for (ssize_t got; (got = read(end, bytes, sizeof bytes)) > 0; right += got)
        CHECK(strncmp(right, bytes, (size_t)got) == 0);
    CHECK_TEXT(right, "");
    check_ends_well(end);
}

TEST(a_level_is_read_whole_from_the_slow_writer_of_a_non_blocking_pipe)
{
    int end = start_with_pipe(STDIN_FILENO, "\"$PHYS2D\" save - >\"$HERE/saved\"");
    CHECK_EQUAL(write(end, "world 9 9\nb", 11), 11);
    fall_behind(end);
    CHECK_EQUAL(write(end, "all 2 3\n", 8), 8);
    check_ends_well(end);
    CHECK_CONTAINS(shell_ok("cat \"$HERE/saved\""), "ball 2 3");
}
