/* The table of keys, the help and the manual agree. */
#include "pane.h"
#include "samples.h"

#include <string.h>

enum { LABEL_START = 2, LABEL_COLUMNS = 20, HELP_START = 24 };

static char *next_line(char **text)
{
    char *line = *text, *end = strchr(line, '\n');
    if (!end)
        return NULL;
    *end = '\0';
    *text = end + 1;
    return line;
}

static char *key_table(void)
{
    return text_of("%s", shell_ok("\"$PHYS2D_TUI\" --keys"));
}

/* The words of the items in a subsection, each between spaces. */
static const char *items_under(const char *heading)
{
    return shell_ok("awk '{ gsub(/\\\\&/, \"\") }"
                    " /^\\.S[sh] / { inside = $0 == \".Ss %s\" || $0 == \".Ss Anywhere\" }"
                    " inside && /^\\.It / { printf \"%%s \", $0 }'"
                    " man/phys2d-tui.1",
                    heading);
}

TEST(the_manual_has_every_key_under_the_same_heading)
{
    const char *items = "";
    int keys = 0;
    char *table = key_table();
    for (char *line; (line = next_line(&table));) {
        if (line[0] != ' ') {
            items = items_under(line);
            continue;
        }
        char *label = text_of("%.*s", LABEL_COLUMNS, line + LABEL_START);
        for (char *key = strtok(label, " "); key; key = strtok(NULL, " "), keys++)
            CHECK_CONTAINS(items, text_of(" %s ", key));
    }
    CHECK_AT_LEAST(keys, 100);
}

TEST(the_help_shows_every_key_of_its_mode_whole_at_80x24)
{
    static const char *const openers[] = {"?", NULL, "e ?", "o ?"};
    pane_play("", TABLE);
    char *table = key_table();
    for (size_t mode = 0; mode < sizeof openers / sizeof *openers; mode++) {
        if (!openers[mode]) { /* the keys of a game show only in one */
            while (*next_line(&table))
                continue;
            continue;
        }
        pane_press(openers[mode]);
        SEE(mode == 0 ? "Keys" : mode == 2 ? "Keys in the editor" : "Keys in the list");
        SEE("redraw the screen");
        const char *help = pane_text();
        next_line(&table);
        for (char *line; (line = next_line(&table)) && *line;)
            if (!strstr(line, "go on")) /* what Space does while paused */
                CHECK_CONTAINS(help, line + HELP_START);
    }
    pane_quit();
}

TEST(in_a_small_window_the_help_scrolls)
{
    pane_play("", TABLE);
    pane_resize(40, 10);
    pane_press("?");
    SEE("Keys");
    SEE_NO("Ctrl-L");
    pane_repeat("Down", 50);
    SEE("Ctrl-L");
    pane_quit();
}

TEST(in_a_small_window_a_prompt_still_says_how_to_accept_and_cancel)
{
    pane_play("", TABLE);
    pane_resize(40, 10);
    AWAIT(strstr(pane_row(9), "? help"));
    pane_press("w");
    SEE("Save as");
    SEE("Enter accept  Esc cancel");
    pane_press("C-c");
    SEE_NO("Save as");
    pane_quit();
}
