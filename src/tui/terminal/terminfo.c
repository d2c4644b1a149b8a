#include "terminfo.h"

#include "cli/write.h"
#include "tui/basics.h"

#include <curses.h>
#include <stdlib.h>
#include <string.h>
#include <term.h>
#include <unistd.h>

static const char *const capability_names[CAP_COUNT] = {
    [CAP_MOVE] = "cup",
    [CAP_MOVE_RIGHT] = "cuf",
    [CAP_CLEAR] = "clear",
    [CAP_CLEAR_ROW_END] = "el",
    [CAP_PLAIN] = "sgr0",
    [CAP_BOLD] = "bold",
    [CAP_DIM] = "dim",
    [CAP_REVERSE] = "rev",
    [CAP_FOREGROUND] = "setaf",
    [CAP_SHOW_CURSOR] = "cnorm",
    [CAP_HIDE_CURSOR] = "civis",
    [CAP_ENTER_SCREEN] = "smcup",
    [CAP_LEAVE_SCREEN] = "rmcup",
};

static const char *capabilities[CAP_COUNT];

static struct {
    char bytes[1 << 16];
    size_t size;
    double flushed;
} output;

static bool look_up(const char *name)
{
    int verdict;
    return name && *name && setupterm(name, STDOUT_FILENO, &verdict) == OK;
}

/* setupterm takes the size from LINES and COLUMNS, where they are set. */
const char *terminfo_open(struct terminfo *terminfo)
{
    if (!look_up(getenv("TERM")) && !look_up("xterm-256color") && !look_up("xterm") &&
        !look_up("vt100"))
        return "this host has no description of any terminal; install ncurses-base";
    for (int i = 0; i < CAP_COUNT; i++)
        capabilities[i] = tigetstr(capability_names[i]);
    if (!capabilities[CAP_MOVE])
        return "this terminal cannot move its cursor; if it can, try TERM=xterm";
    *terminfo = (struct terminfo){
        .width = max_int(tigetnum("cols"), 1),
        .height = max_int(tigetnum("lines"), 1),
        .color_count = capabilities[CAP_FOREGROUND] ? tigetnum("colors") : 0,
        .is_ansi = strncmp(capabilities[CAP_MOVE], "\033[", 2) == 0,
        .last_cell_scrolls = tigetflag("am") > 0 && tigetflag("xenl") <= 0,
    };
    return NULL;
}

void terminfo_close(void)
{
    memset(capabilities, 0, sizeof capabilities);
    del_curterm(cur_term);
}

/* A failure is not reported: polling the keyboard tells of a dead line. */
void output_flush(void)
{
    (void)cli_write_all(STDOUT_FILENO, output.bytes, output.size);
    output.flushed += (double)output.size;
    output.size = 0;
}

void output_discard(void)
{
    output.size = 0;
}

double output_total(void)
{
    return output.flushed + (double)output.size;
}

static void output_byte(char byte)
{
    if (output.size == sizeof output.bytes)
        output_flush();
    output.bytes[output.size++] = byte;
}

void output_text(const char *text)
{
    while (*text)
        output_byte(*text++);
}

/* Padding, written $<ms>, is left out. tputs would send it as NULs, which only fill the link. */
static bool output_sequence(const char *sequence)
{
    for (const char *at = sequence; at && *at; at++)
        if (at[0] == '$' && at[1] == '<' && strchr(at, '>'))
            at = strchr(at, '>');
        else
            output_byte(*at);
    return sequence != NULL;
}

bool output_capability(enum capability capability)
{
    return output_sequence(capabilities[capability]);
}

bool output_capability_with(enum capability capability, int first, int second)
{
    const char *pattern = capabilities[capability];
    return pattern && output_sequence(tiparm(pattern, first, second));
}
