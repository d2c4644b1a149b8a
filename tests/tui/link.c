/* What goes over the line. Bounds are in bytes, so that they hold however busy the machine is. */
#include "pane.h"
#include "samples.h"
#include "wire.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>

enum { SLOW_LINK = 32000 }; /* bytes a second: 256 kbit/s */

static size_t bytes_in(struct wire *wire, double seconds)
{
    size_t before = wire->sent;
    wire_carry_for(wire, seconds);
    return wire->sent - before;
}

/* Closes the help again, and returns how much arrived between the key and its effect. */
static size_t bytes_before_help(struct wire *wire)
{
    size_t arrived = wire->arrived;
    wire_send(wire, "?");
    size_t help = wire_await(wire, arrived, "Keys");
    wire_send(wire, "?");
    return help - arrived;
}

TEST(on_a_slow_link_a_key_waits_behind_less_than_half_a_second_of_picture)
{
    static struct wire wire = {.columns = 200, .rows = 50, .bytes_a_second = SLOW_LINK};
    wire_open(&wire, "", GAS);
    for (size_t round = 1; round <= 3; round++) {
        AWAIT(wire_carry(&wire)->arrived > round * SLOW_LINK);
        CHECK_AT_MOST(bytes_before_help(&wire), 0.4 * SLOW_LINK);
    }
}

TEST(a_slow_link_sheds_colour)
{
    static struct wire wire = {.columns = 120, .rows = 40, .bytes_a_second = SLOW_LINK / 2.0};
    wire_open(&wire, "", GAS);
    wire_await(&wire, 0, "8;5;");
    AWAIT(wire_carry(&wire)->sent > 5000 && !strstr(wire.bytes + wire.sent - 5000, "8;5;"));
    wire_send(&wire, " "); /* a still picture has time for it */
    wire_await(&wire, wire.sent, "8;5;");
}

TEST(a_fast_link_gets_far_more_than_the_fixed_rate_but_no_more_frames_than_were_asked_for)
{
    static struct wire wire = {.columns = 200, .rows = 50};
    wire_open(&wire, "", GAS);
    AWAIT(bytes_in(&wire, 0.5) > SLOW_LINK);

    /* Here only text changes, so a frame has one query at most, and one comes before the first. */
    static struct wire sparing;
    double start = pane_clock();
    wire_open(&sparing, "--fps 5", "world 160 90\nball 81 46 radius=0.1 velocity=0.01,0\n");
    AWAIT(wire_carry(&sparing)->queries >= 1 + 6);
    CHECK_AT_LEAST(pane_clock() - start, 5 * 0.2);
}

/* The allowance starts full and refills at the fixed rate, and a parcel overdraws it by one row at
 * most, which here changes ink at each cell at worst. So
 *     sent <= burst + row + rate * time
 * at every moment. A busy machine only delays the sending, and the clock is read last. The tenth to
 * spare is for the queries. */
static void check_fixed_rate(struct wire *wire)
{
    const double rate = 24000, burst = 8192, row = wire->columns * (3 + 9);
    double start = pane_clock();
    wire_open(wire, "", GAS);
    while ((double)wire->sent < 2 * rate) {
        size_t before = wire->sent;
        AWAIT(wire_carry(wire)->sent > before);
        CHECK_AT_MOST(wire->sent, 1.1 * (burst + row + rate * (pane_clock() - start)));
    }
    bytes_before_help(wire);
}

TEST(a_terminal_that_never_answers_is_asked_once_and_gets_a_fixed_rate)
{
    static struct wire wire = {.columns = 200, .rows = 50, .silent = true};
    check_fixed_rate(&wire);
    CHECK_EQUAL(wire.queries, 1);
}

TEST(a_multiplexer_on_the_far_side_of_ssh_gets_a_fixed_rate)
{
    static struct wire wire = {.columns = 200, .rows = 50, .environment = "TMUX=x SSH_TTY=x"};
    check_fixed_rate(&wire);
}

/* The pane's own environment is that of the client that started the session. */
TEST(tmux_is_asked_whether_its_present_client_is_remote)
{
    pane_play("--glyphs quadrants", GAS);
    pane_resize(200, 50);
    pane_tmux("set-environment SSH_CONNECTION 'attached from afar'");
    SEE("The link's speed cannot be seen from here");
    pane_quit();

    static struct wire wire = {
        .columns = 200, .rows = 50, .environment = "TMUX=x SSH_TTY=x PATH=\"$PWD:$PATH\""};
    shell_ok("chmod +x '%s'", write_file("tmux", "#!/bin/sh\necho -SSH_CONNECTION\n"));
    wire_open(&wire, "", GAS);
    AWAIT(bytes_in(&wire, 0.5) > SLOW_LINK);
}

TEST(the_picture_goes_on_when_answers_stop)
{
    static struct wire wire;
    wire_open(&wire, "", GAS);
    AWAIT(wire_carry(&wire)->queries > 3);
    wire.silent = true;
    AWAIT(bytes_in(&wire, 0.5) == 0);
    AWAIT(bytes_in(&wire, 0.1) > 0);
}

TEST(nothing_is_sent_while_paused_and_only_the_clock_while_at_rest)
{
    static struct wire wire;
    wire_open(&wire, "--paused", TABLE);
    AWAIT(bytes_in(&wire, 0.6) == 0);
    CHECK_AT_MOST(wire.queries, 2); /* one before the only frame, and one after it */

    wire_send(&wire, " ");
    size_t start = wire_await(&wire, wire.sent, "next"), frames = wire.queries;
    AWAIT(wire_carry(&wire)->queries > frames + 15);
    CHECK_AT_MOST(wire.sent - start, 300 + 45 * (wire.queries - frames));
    CHECK(!strchr(wire.bytes + start, '\xe2'));
}

/* An ordinary exit would run LeakSanitizer, which hangs if the line's SIGCONT comes meanwhile. */
TEST(a_dropped_line_ends_the_program_as_a_hang_up_even_if_no_signal_comes)
{
    static struct wire wires[3] = {{0}, {.sends_no_signals = true}, {.ignores_hang_up = true}};
    for (size_t i = 0; i < 3; i++) {
        wire_open(&wires[i], i ? "--paused" : "", MOVING);
        wire_hang_up(&wires[i]);
        AWAIT(wire_has_ended(&wires[i]));
        CHECK(WIFSIGNALED(wires[i].status) && WTERMSIG(wires[i].status) == SIGHUP);
    }
}

/* Once the terminal echoes again, a late answer would come back as ^[[0n. */
TEST(no_answer_is_left_to_land_in_the_shell)
{
    static struct wire wire = {.bytes_a_second = SLOW_LINK};
    wire_open(&wire, "", GAS);
    AWAIT(wire_carry(&wire)->arrived > SLOW_LINK / 2);
    wire_send(&wire, "q");
    size_t farewell = wire_await(&wire, wire.arrived, "\033[?1049l");
    AWAIT(wire_has_ended(wire_carry(&wire)));
    CHECK_EQUAL(wire.status, 0);
    CHECK(!strstr(wire.bytes, "[0n") && !strstr(wire.bytes + farewell, "[5n"));
}

TEST(no_escape_sequence_gets_from_a_level_or_a_files_name_to_the_terminal)
{
    static struct wire wire;
    write_file("\033]0;name\a.txt", "title \033]0;other\a\nworld 9 9\n");
    wire_open(&wire, "--paused", "world 9 9\nball 2 2 # \033]0;comment\a\n");
    wire_send(&wire, "e\t\r\003o\033[F");
    wire_await(&wire, 0, "choose a level");
    wire_send(&wire, "k");
    wire_await(&wire, 0, "0;name");
    wire_send(&wire, "o");
    write_file("level.txt", "title \033]0;title\a \xc2\x9b"
                            "2J\nworld 9 9\n\033]0;word\a\n");
    wire_await(&wire, 0, "level.txt:");
    size_t own_query = wire_await(&wire, 0, "\033]11;?");
    CHECK(strstr(wire.bytes, "\033]") == wire.bytes + own_query);
    CHECK(!strstr(wire.bytes + own_query + 1, "\033]") && !strchr(wire.bytes, '\a') &&
          !strstr(wire.bytes, "\xc2\x9b"));
}
