#include "terminfo.h"

#include "tui/basics.h"

#include <curses.h>
#include <stdlib.h>
#include <string.h>
#include <term.h>
#include <unistd.h>

static const char *capability(const char *name)
{
    const char *value = tigetstr(name);
    return value ? value : "";
}

static bool look_up(const char *name)
{
    int verdict;
    return name && *name && setupterm(name, STDOUT_FILENO, &verdict) == OK;
}

const char *terminfo_choose(const char **name)
{
    const char *const names[] = {getenv("TERM"), "xterm-256color", "xterm", "vt100"};
    for (size_t i = 0; i < COUNT(names); i++) {
        if (!look_up(names[i]))
            continue;
        bool can_move = *capability("cup");
        del_curterm(cur_term);
        *name = names[i];
        return can_move ? NULL : "this terminal cannot move its cursor; if it can, try TERM=xterm";
    }
    return "this host has no description of any terminal; install ncurses-base";
}

bool terminfo_is_ansi(void)
{
    return strncmp(capability("cup"), "\033[", 2) == 0;
}

void terminfo_reset_sequence(char *text, size_t size)
{
    static const char *const names[] = {"sgr0", "cnorm", "rmcup"};
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *value = capability(names[i]);
        append(text, size, "%.*s", (int)strcspn(value, "$"), value); /* without its padding */
    }
}

void terminfo_spare_palette(void)
{
    char *reset = tigetstr("oc");
    if (reset)
        *reset = '\0';
}
