#include "pane.h"

#include <math.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const double timeout = 30; /* s; only a failing test waits so long */

enum { GLANCE_MILLISECONDS = 15, COMMAND_SIZE = 16384 };

static int servers; /* each has its own socket, since the last may still be going */

double pane_clock(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void pane_keep_waiting(double since, const char *what, const char *file, int line)
{
    if (pane_clock() > since + timeout)
        test_fail(file, line, "never came true: %s\n%s", what, servers ? pane_text() : "");
    poll(NULL, 0, GLANCE_MILLISECONDS);
}

const char *pane_tmux(const char *format, ...)
{
    char words[COMMAND_SIZE];
    va_list list;
    va_start(list, format);
    vsnprintf(words, sizeof words, format, list);
    va_end(list);
    return shell_ok("exec tmux -u -f /dev/null -S \"$HERE/.tmux%d\" %s", servers, words);
}

static void stop_server(void *unused)
{
    (void)unused;
    shell("tmux -S \"$HERE/.tmux%d\" kill-server", servers);
}

void forget_outer_terminal(void)
{
    static const char *const names[] = {"TMUX",     "STY",      "SSH_CONNECTION",
                                        "SSH_TTY",  "LINES",    "COLUMNS",
                                        "NO_COLOR", "ESCDELAY", "VTE_VERSION"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        unsetenv(names[i]);
    setenv("LC_ALL", "C.UTF-8", 1);
    setenv("HOME", test_folder(), 1);
    setenv("TMPDIR", test_folder(), 1); /* recovery files are looked for there too */
}

void pane_run(const char *command)
{
    if (servers == 0) {
        need_program("tmux");
        forget_outer_terminal();
        test_defer(stop_server, NULL);
    } else {
        stop_server(NULL);
    }
    servers++;
    write_file(".command", text_of("%s\necho exit=$?\nexec cat\n", command));
    pane_tmux("new-session -d -x 80 -y 24 -c \"$HERE\" sh .command");
}

void pane_play(const char *flags, const char *level)
{
    write_file("level.txt", level);
    pane_run(text_of(
        "ulimit -c 0; sh -c 'echo $$ >.pid; exec \"$PHYS2D_TUI\" --glyphs braille %s level.txt'",
        flags));
    AWAIT(pane_shows("t=") && pane_shows("? help")); /* its first row and its last */
}

void pane_quit(void)
{
    pane_press("q");
    AWAIT(pane_shows("exit=") || pane_shows("lose them?"));
    if (!pane_shows("exit="))
        pane_press("y");
    SEE("exit=");
    CHECK_CONTAINS(pane_text(), "exit=0");
}

void pane_press(const char *keys)
{
    char *quoted = text_of("%s", "");
    for (const char *at = keys; *at; at++)
        quoted = *at == ' ' ? text_of("%s' '", quoted) : text_of("%s%c", quoted, *at);
    pane_tmux("send-keys -- '%s'", quoted);
}

void pane_repeat(const char *key, int times)
{
    pane_tmux("send-keys -N %d -- '%s'", times, key);
}

void pane_type(const char *text)
{
    write_file(".typed", text);
    pane_tmux("load-buffer \"$HERE/.typed\" \\; paste-buffer -r");
}

void pane_mouse(int button, struct place place)
{
    pane_type(text_of("\033[<%d;%d;%d%c", button == RELEASING ? 0 : button, place.column + 1,
                      place.row + 1, button == RELEASING ? 'm' : 'M'));
}

void pane_resize(int columns, int rows)
{
    pane_tmux("resize-window -x %d -y %d", columns, rows);
}

int pane_program(void)
{
    long pid = strtol(own_file(".pid"), NULL, 10);
    CHECK(pid > 1);
    return (int)pid;
}

const char *pane_text(void)
{
    return pane_tmux("capture-pane -p");
}

const char *pane_row(int row)
{
    return pane_tmux("capture-pane -p -S %d -E %d", row, row);
}

bool pane_shows(const char *words)
{
    return strstr(pane_text(), words) != NULL;
}

static int count_in(const char *text, const char *words)
{
    int count = 0;
    for (const char *at = text; (at = strstr(at, words)); at++)
        count++;
    return count;
}

int pane_count(const char *words)
{
    return count_in(pane_text(), words);
}

double pane_reading(const char *key)
{
    const char *found = strstr(pane_row(0), text_of(" %s=", key));
    return found ? strtod(found + strlen(key) + 2, NULL) : NAN;
}

struct place pane_find(const char *words, int nth)
{
    const char *at = NULL;
    AWAIT(count_in(at = pane_text(), words) > nth);
    struct place place = {0, 0};
    for (; strncmp(at, words, strlen(words)) != 0 || nth-- > 0; at++) {
        if (*at == '\n')
            place = (struct place){0, place.row + 1};
        else if ((*at & 0xc0) != 0x80)
            place.column++;
    }
    return place;
}

const char *own_file(const char *name)
{
    const char *path = text_of("%s/%s", test_folder(), name);
    return access(path, F_OK) == 0 ? read_file(path) : "";
}

double batch_number(int column, const char *format, ...)
{
    char words[COMMAND_SIZE];
    va_list list;
    va_start(list, format);
    vsnprintf(words, sizeof words, format, list);
    va_end(list);
    const char *number = shell_ok(
        "cd \"$HERE\" && \"$PHYS2D\" %s >.table && tail -n 1 .table | cut -d, -f%d", words, column);
    return strtod(number, NULL);
}
