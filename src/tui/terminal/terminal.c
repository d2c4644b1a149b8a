#include "terminal.h"

#include "glyphs.h"
#include "signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <termios.h>
#include <unistd.h>

/* Clicks, drags, reports past column 222, and brackets about pasted text. */
static const char modes_on[] = "\033[?1000h\033[?1002h\033[?1006h\033[?2004h";
static const char modes_off[] = "\033[?2004l\033[?1006l\033[?1002l\033[?1000l";
static const char status_query[] = "\033[5n";

/* The terminal's name (XTVERSION), its background colour, and its flags in the kitty keyboard
 * protocol. It answers those that it knows, in order, before the status query that follows. */
static const char identity_queries[] = "\033[>0q\033]11;?\033\\\033[?u";

/* All five flags of that protocol: with fewer, kitty 0.26 sends Enter twice. The query then tells
 * which were taken. Focus reports come too, because a key's release is lost with the focus. */
static const char kitty_keys_on[] = "\033[>31u\033[?1004h\033[?u";
static const char kitty_keys_off[] = "\033[<u\033[?1004l";
enum { KITTY_EVENT_TYPES = 2 };

static const double hang_up_timeout = 0.3; /* s to wait for answers after SIGHUP */

/* What must be restored, where the handler of a crash can reach it. */
static struct {
    int keyboard; /* a descriptor */
    struct termios modes;
    bool is_ansi; /* the terminal understands the sequences above */
    bool is_raw, has_modes_on, has_kitty_keys_on;
} taken;

static void send_ansi(const char *sequence)
{
    if (taken.is_ansi)
        output_text(sequence);
}

static void end_packet(struct terminal *terminal, double bytes)
{
    if (flow_sent(&terminal->flow, bytes))
        send_ansi(status_query);
    output_flush();
}

static void switch_modes_off(void)
{
    if (taken.has_kitty_keys_on)
        send_ansi(kitty_keys_off);
    if (taken.has_modes_on)
        send_ansi(modes_off);
    taken.has_modes_on = taken.has_kitty_keys_on = false;
}

static void leave_screen(void)
{
    output_capability(CAP_PLAIN);
    output_capability(CAP_SHOW_CURSOR);
    output_capability(CAP_LEAVE_SCREEN);
    output_flush();
    tcsetattr(taken.keyboard, TCSAFLUSH, &taken.modes);
    taken.is_raw = false;
}

void terminal_abandon(void)
{
    if (!taken.is_raw)
        return;
    output_discard();
    switch_modes_off();
    leave_screen();
}

/* Every terminal that reports its name has 256 colours, though TERM=xterm or screen says 8. */
static int usable_colors(const struct terminal *terminal)
{
    const char *refused = getenv("NO_COLOR");
    int count = terminal->display.terminfo.color_count;
    if ((refused && *refused) || count < 8)
        return 0;
    return taken.is_ansi && (count >= 256 || terminal->name[0]) ? 256 : 8;
}

const char *terminal_open(struct terminal *terminal, bool input_was_level, bool unlimited)
{
    taken.keyboard = input_was_level ? open("/dev/tty", O_RDONLY) : STDIN_FILENO;
    if (!isatty(STDOUT_FILENO) || tcgetattr(taken.keyboard, &taken.modes) != 0)
        return "this needs a terminal: over ssh, use `ssh -t`; for plain output, use phys2d";
    terminal->signals = signals_catch();
    if (terminal->signals < 0 || max_int(terminal->signals, taken.keyboard) >= FD_SETSIZE)
        return "too many files are open";
    const char *failure = terminfo_open(&terminal->display.terminfo);
    if (failure)
        return failure;

    taken.is_ansi = terminal->display.terminfo.is_ansi;
    terminal->display.colors = usable_colors(terminal);
    input_start(&terminal->input);
    flow_start(&terminal->flow, unlimited);
    multiplexer_start(&terminal->multiplexer);
    terminal_resume(terminal);
    return NULL;
}

/* After SIGSTOP, which gave no chance to restore anything, this runs twice in a row. */
void terminal_resume(struct terminal *terminal)
{
    struct termios raw = taken.modes;
    raw.c_iflag &= ~(tcflag_t)(BRKINT | ICRNL | IGNCR | INLCR | ISTRIP | IXON | PARMRK);
    raw.c_lflag &= ~(tcflag_t)(ECHO | ECHONL | ICANON | IEXTEN | ISIG);
    raw.c_oflag &= ~(tcflag_t)OPOST;
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    /* A job in the background stops here, until it is brought forward or killed. */
    taken.is_raw = tcsetattr(taken.keyboard, TCSADRAIN, &raw) == 0 || !signals_ending();
    if (!taken.is_raw)
        return;

    switch_modes_off();
    output_capability(CAP_ENTER_SCREEN);
    taken.has_modes_on = true;
    send_ansi(modes_on);
    if (terminal->display.terminfo.color_count >= 8 && !is_linux_console())
        send_ansi(identity_queries);
    end_packet(terminal, 0);
}

bool terminal_reset(struct terminal *terminal)
{
    const struct terminfo *terminfo = &terminal->display.terminfo;
    struct winsize size = {0};
    bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col && size.ws_row;
    terminal->columns = min_int(known ? size.ws_col : terminfo->width, PHYS2D_MAX_CANVAS);
    terminal->rows = min_int(known ? size.ws_row : terminfo->height, PHYS2D_MAX_CANVAS);
    return display_reset(&terminal->display, terminal->columns, terminal->rows);
}

static void collect_answers(struct terminal *terminal)
{
    double last = signals_ending() == SIGHUP ? now() + hang_up_timeout : INFINITY;
    struct event event;
    while (taken.is_ansi && !terminal->gone) {
        while (terminal_event(terminal, &event))
            continue;
        double until = fmin(flow_drain_deadline(&terminal->flow), last);
        if (now() >= until)
            break;
        terminal_wait(terminal, until);
    }
}

/* The last query comes after the modes are switched off, so that their reports are collected too.
 * Where there is no alternate screen, the shell goes on from the last row. */
static void restore_terminal(struct terminal *terminal)
{
    if (!taken.is_raw)
        return;
    switch_modes_off();
    end_packet(terminal, 0);
    collect_answers(terminal);
    output_capability(CAP_PLAIN);
    output_capability_with(CAP_MOVE, max_int(terminal->rows - 1, 0), 0);
    output_capability(CAP_CLEAR_ROW_END);
    leave_screen();
}

/* The SIGHUP of a dropped line comes only once the shell has ended, so it is not waited for. */
void terminal_close(struct terminal *terminal)
{
    restore_terminal(terminal);
    if (terminal->gone && !signals_ending())
        (void)raise(SIGHUP);
    terminfo_close();
    page_free(&terminal->display.shown);
}

void terminal_suspend(struct terminal *terminal)
{
    restore_terminal(terminal);
    signals_stop_job();
}

/* On macOS, poll does not take /dev/tty. A dead line is readable, and the read then fails. */
void terminal_wait(struct terminal *terminal, double until)
{
    fd_set ready;
    FD_ZERO(&ready);
    FD_SET(taken.keyboard, &ready);
    FD_SET(terminal->signals, &ready);
    double seconds = clamp(fmin(until, input_deadline(&terminal->input)) - now(), 0, 3600);
    int milliseconds = (int)ceil(1000 * seconds);
    struct timeval limit = {.tv_sec = milliseconds / 1000,
                            .tv_usec = (suseconds_t)(milliseconds % 1000) * 1000};
    if (select(max_int(taken.keyboard, terminal->signals) + 1, &ready, NULL, NULL, &limit) < 0) {
        terminal->gone |= errno == EBADF;
        return;
    }
    if (FD_ISSET(terminal->signals, &ready))
        signals_drain();
    if (FD_ISSET(taken.keyboard, &ready))
        terminal->gone = !input_read(&terminal->input, taken.keyboard);
    else
        terminal->input.quiet = now();
}

static void take_keyboard_flags(struct terminal *terminal, int flags)
{
    terminal->reports_releases = taken.has_kitty_keys_on && (flags & KITTY_EVENT_TYPES);
    if (taken.has_kitty_keys_on || !taken.has_modes_on)
        return;
    taken.has_kitty_keys_on = true;
    send_ansi(kitty_keys_on);
    end_packet(terminal, 0);
}

/* False for an event that is no reply to a query. */
static bool take_reply(struct terminal *terminal, const struct event *event)
{
    switch (event->key) {
    case INPUT_ANSWER:
        flow_answered(&terminal->flow);
        return true;
    case INPUT_KEYBOARD_FLAGS:
        take_keyboard_flags(terminal, event->value);
        return true;
    case INPUT_BACKGROUND:
        terminal->display.backdrop = (phys2d_backdrop)event->value;
        return true;
    case INPUT_TERMINAL_NAME:
        format(terminal->name, sizeof terminal->name, "%s", event->text);
        terminal->display.colors = usable_colors(terminal);
        terminal->display.glyphs_overhang = strncmp(terminal->name, "XTerm", 5) == 0;
        return true;
    default:
        return false;
    }
}

bool terminal_event(struct terminal *terminal, struct event *event)
{
    while (input_next(&terminal->input, event)) {
        if (!terminal->reports_releases)
            event->key_code = 0;
        if (!take_reply(terminal, event))
            return true;
    }
    return false;
}

void terminal_merge_repeats(struct terminal *terminal, struct event *event)
{
    struct event next;
    for (int key; (key = input_peek(&terminal->input)) == event->key || key == INPUT_ANSWER;)
        if (input_next(&terminal->input, &next) && !take_reply(terminal, &next))
            event->count++;
}

static bool is_writable(void)
{
    fd_set ready;
    FD_ZERO(&ready);
    FD_SET(STDOUT_FILENO, &ready);
    return select(STDOUT_FILENO + 1, NULL, &ready, NULL, &(struct timeval){0}) > 0;
}

bool terminal_show(struct terminal *terminal, const struct page *page)
{
    multiplexer_update(&terminal->multiplexer);
    terminal->flow.link_hidden = terminal->multiplexer.is_remote;
    for (double room; (room = flow_room(&terminal->flow)) > 0 && is_writable();) {
        double bytes = display_send(&terminal->display, page, room);
        if (bytes > 0)
            end_packet(terminal, bytes);
        if (!terminal->display.behind)
            return true;
    }
    return false;
}
