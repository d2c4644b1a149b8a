#define NCURSES_WIDECHAR 1
#include "terminal.h"

#include "signals.h"
#include "terminfo.h"

#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

/* Clicks, drags, reports past column 222, and brackets about pasted text. */
static const char modes_on[] = "\033[?1000h\033[?1002h\033[?1006h\033[?2004h";
static const char modes_off[] = "\033[?2004l\033[?1006l\033[?1002l\033[?1000l";
static const char status_query[] = "\033[5n";

static const double hang_up_timeout = 0.3; /* s to wait for answers after SIGHUP */

/* What must be given back, where the handler of a crash can reach it. */
static struct {
    SCREEN *screen;
    FILE *keyboard;
    int descriptor; /* the keyboard's */
    bool ansi;      /* it understands the sequences above */
    bool in_hand;   /* it has not been given back yet */
    struct termios modes;
    char reset_sequence[256];
} taken;

static void send_text(const char *text)
{
    ssize_t written = write(STDOUT_FILENO, text, strlen(text)); /* poll tells of a dead line */
    (void)written;
}

static void send_ansi(const char *sequence)
{
    if (taken.ansi)
        send_text(sequence);
}

static void rescue(void)
{
    send_ansi(modes_off);
    send_text(taken.reset_sequence);
    tcsetattr(taken.descriptor, TCSAFLUSH, &taken.modes);
}

static bool locale_is_utf8(void)
{
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

static bool environment_names_utf8(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < COUNT(variables); i++) {
        const char *name = getenv(variables[i]);
        if (name && *name)
            return strstr(name, "UTF") || strstr(name, "utf");
    }
    return false;
}

/* Only LC_CTYPE is set: one bad variable would fail LC_ALL, and numbers must keep their point.
 * ssh often passes on the name of a locale that this host lacks. */
phys2d_glyphs terminal_choose_glyphs(bool insist)
{
    (void)setlocale(LC_CTYPE, "");
    if (!locale_is_utf8() && (insist || environment_names_utf8()) &&
        !setlocale(LC_CTYPE, "C.UTF-8"))
        (void)setlocale(LC_CTYPE, "en_US.UTF-8");
    if (!locale_is_utf8())
        return PHYS2D_ASCII;
    const char *name = getenv("TERM");
    return name && strncmp(name, "linux", 5) == 0 ? PHYS2D_BLOCKS : PHYS2D_BRAILLE;
}

static const char *start_curses(void)
{
    unsetenv("LINES"); /* these two would freeze the window's size */
    unsetenv("COLUMNS");
    const char *name = NULL, *obstacle = terminfo_choose(&name);
    if (obstacle)
        return obstacle;
    taken.screen = newterm(name, stdout, taken.keyboard);
    if (!taken.screen)
        return "curses cannot start on this terminal; try TERM=xterm";
    taken.ansi = terminfo_is_ansi();
    terminfo_reset_sequence(taken.reset_sequence, sizeof taken.reset_sequence);
    terminfo_spare_palette();
    return NULL;
}

static void end_packet(struct terminal *terminal, double bytes)
{
    if (flow_sent(&terminal->flow, bytes))
        send_ansi(status_query);
}

const char *terminal_open(struct terminal *terminal, bool input_was_level, bool unlimited)
{
    taken.keyboard = input_was_level ? fopen("/dev/tty", "r") : stdin;
    taken.descriptor = taken.keyboard ? fileno(taken.keyboard) : -1;
    if (!isatty(STDOUT_FILENO) || tcgetattr(taken.descriptor, &taken.modes) != 0)
        return "this needs a terminal: over ssh, use `ssh -t`; for plain output, use phys2d";
    terminal->signals = signals_catch(rescue);
    const char *obstacle = terminal->signals < 0 ? "too many files are open" : start_curses();
    if (obstacle)
        return obstacle;

    raw();
    noecho();
    nonl();
    typeahead(-1);
    display_start(&terminal->display);
    refresh();
    endwin(); /* until it has been through this once, ncurses flushes after every cursor move */
    input_start(&terminal->input);
    flow_start(&terminal->flow, unlimited);
    terminal_resume(terminal);
    return NULL;
}

bool terminal_reset(struct terminal *terminal)
{
    struct winsize size = {0};
    bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col && size.ws_row;
    terminal->columns = min_int(known ? size.ws_col : COLS, PHYS2D_MAX_CANVAS);
    terminal->rows = min_int(known ? size.ws_row : LINES, PHYS2D_MAX_CANVAS);
    curs_set(0);
    return display_reset(&terminal->display, terminal->columns, terminal->rows);
}

static void collect_answers(struct terminal *terminal)
{
    double last = signals_ending() == SIGHUP ? now() + hang_up_timeout : INFINITY;
    struct event event;
    while (taken.ansi && !terminal->gone) {
        while (terminal_event(terminal, &event))
            continue;
        double until = fmin(flow_drain_deadline(&terminal->flow), last);
        if (now() >= until)
            break;
        terminal_wait(terminal, until);
    }
    tcflush(taken.descriptor, TCIFLUSH);
}

/* The last query comes after the mouse is switched off, so that its reports are collected too. */
static void restore_terminal(struct terminal *terminal)
{
    if (!taken.in_hand)
        return;
    send_ansi(modes_off);
    end_packet(terminal, 0);
    collect_answers(terminal);
    endwin();
    taken.in_hand = false;
}

void terminal_close(struct terminal *terminal)
{
    restore_terminal(terminal);
    delscreen(taken.screen);
    page_free(&terminal->display.shown);
}

void terminal_suspend(struct terminal *terminal)
{
    restore_terminal(terminal);
    signals_stop_job();
}

void terminal_resume(struct terminal *terminal)
{
    taken.in_hand = true;
    reset_prog_mode();
    refresh();
    send_ansi(modes_on);
    end_packet(terminal, 0);
}

void terminal_wait(struct terminal *terminal, double until)
{
    struct pollfd sources[] = {{taken.descriptor, POLLIN, 0}, {terminal->signals, POLLIN, 0}};
    double seconds = clamp(fmin(until, input_deadline(&terminal->input)) - now(), 0, 3600);
    if (poll(sources, COUNT(sources), (int)ceil(1000 * seconds)) < 0)
        return;
    if (sources[1].revents)
        signals_drain();
    if (sources[0].revents & (POLLHUP | POLLERR | POLLNVAL))
        terminal->gone = true;
    else if (sources[0].revents)
        terminal->gone = !input_read(&terminal->input, taken.descriptor);
    else
        terminal->input.quiet = now();
}

bool terminal_event(struct terminal *terminal, struct event *event)
{
    while (input_next(&terminal->input, event)) {
        if (event->key != INPUT_ANSWER)
            return true;
        flow_answered(&terminal->flow);
    }
    return false;
}

static bool is_writable(void)
{
    struct pollfd screen = {STDOUT_FILENO, POLLOUT, 0};
    return poll(&screen, 1, 0) > 0;
}

bool terminal_show(struct terminal *terminal, const struct page *page)
{
    for (double room; (room = flow_room(&terminal->flow)) > 0 && is_writable();) {
        double bytes = display_send(&terminal->display, page, room);
        if (bytes > 0)
            end_packet(terminal, bytes);
        if (!terminal->display.behind)
            return true;
    }
    return false;
}
