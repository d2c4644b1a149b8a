/* The help and the line of hints, both from the level's keys and the table of keys. */
#include "draw.h"

#include "tui/commands/keys.h"
#include "tui/document/statements.h"
#include "tui/terminal/text_width.h"

#include <string.h>

enum { LABEL_COLUMNS = 11, ENTRY_COLUMNS = 39, HINT_GAP = 2, KEPT_HINTS = 2 };
enum { MAX_HINTS = LEVEL_KEY_COUNT + 16, HINT_SIZE = 32, MAX_ENTRIES = LEVEL_KEY_COUNT + 64 };

struct help_entry {
    const char *label, *help;
};

/* The level's own keys, each with the action that hints at its use. Returns how many. */
static int list_level_keys(const struct app *app, unsigned situation, struct help_entry *entries)
{
    phys2d_key key = PHYS2D_INIT(phys2d_key);
    int count = 0;
    for (size_t i = 0;
         (situation & PLAYING) && phys2d_level_key(app_level(app), i, &key) == PHYS2D_OK; i++)
        if (strcmp(key.name, "enter") != 0)
            entries[count++] = (struct help_entry){key.name, key.action};
        else if (!(situation & (AIMING | WON)))
            entries[count++] = (struct help_entry){"Enter", key.action};
    return count;
}

/* "say faster" gives "faster", "set bat.left spin=9" gives "bat", "kick cue 0 6" gives "kick cue",
 * and "ball 3 4" gives "ball". */
static void abridge(struct help_entry entry, char hint[HINT_SIZE])
{
    char verb[HINT_SIZE], name[HINT_SIZE];
    const char *rest = take_word(entry.help, verb, sizeof verb);
    take_word(rest, name, sizeof name);
    name[starts_with_number(name) ? 0 : strcspn(name, ".")] = '\0';
    if (statement_is(entry.help, "say"))
        format(hint, HINT_SIZE, "%s%s", entry.label, rest);
    else if (statement_is(entry.help, "set"))
        format(hint, HINT_SIZE, "%s %s", entry.label, name);
    else
        format(hint, HINT_SIZE, "%s %s%s%s", entry.label, verb, *name ? " " : "", name);
}

static int hints_width(const char *const *hints, int count)
{
    int width = 2 - HINT_GAP;
    for (int i = 0; i < count; i++)
        width += text_width(hints[i], SIZE_MAX) + HINT_GAP;
    return width;
}

/* In a narrow window hints drop out from the back, but for the last two: help and a way out. The
 * editor keeps three, since its way out comes before saving. A prompt's first two matter most. */
void draw_hints(struct app *app, struct box box)
{
    unsigned situation = situation_of(app);
    struct help_entry level_keys[LEVEL_KEY_COUNT];
    char abridged[LEVEL_KEY_COUNT][HINT_SIZE];
    const char *hints[MAX_HINTS];
    int count = list_level_keys(app, situation, level_keys);
    for (int i = 0; i < count; i++) {
        abridge(level_keys[i], abridged[i]);
        hints[i] = abridged[i];
    }
    for (size_t i = 0; i < binding_count && count < MAX_HINTS; i++)
        if ((bindings[i].hinted & situation) &&
            (app->help_open || is_reachable(app, situation, &bindings[i])))
            hints[count++] = bindings[i].hint;
    int kept = situation == PROMPTING
                   ? 0
                   : KEPT_HINTS + ((situation & EDITING) && box.columns >= ENTRY_COLUMNS);
    for (; count > max_int(kept, 1) && hints_width(hints, count) > box.columns; count--)
        memmove(hints + count - kept - 1, hints + count - kept, (size_t)kept * sizeof *hints);

    page_fill(&app->page, box, " ", 0);
    for (int i = 0, at = 1; i < count && box.rows > 0; i++) {
        char key[MESSAGE_SIZE];
        format(key, sizeof key, "%.*s", (int)strcspn(hints[i], " "), hints[i]);
        at += page_write(&app->page, at, box.top, box.columns - at, key, PHYS2D_BOLD);
        at += page_write(&app->page, at, box.top, box.columns - at, hints[i] + strlen(key), 0);
        at += HINT_GAP;
    }
}

static int list_entries(const struct app *app, struct help_entry entries[MAX_ENTRIES])
{
    unsigned situation = situation_under_help(app);
    int count = list_level_keys(app, situation, entries);
    for (size_t i = 0; i < binding_count && count < MAX_ENTRIES; i++)
        if (bindings[i].label && (bindings[i].situations & situation) &&
            is_reachable(app, situation, &bindings[i]))
            entries[count++] = (struct help_entry){bindings[i].label, bindings[i].help};
    return count;
}

static void draw_entries(struct app *app, struct box box, const struct help_entry *entries,
                         int count, int entry_rows)
{
    for (int i = 0; i < count; i++) {
        int left = 1 + i / entry_rows * ENTRY_COLUMNS;
        int row = box.top + i % entry_rows - app->help_scroll;
        int width = i + entry_rows < count ? ENTRY_COLUMNS - 1 : box.columns - left;
        if (!box_holds(box, left, row))
            continue;
        page_write(&app->page, left, row, LABEL_COLUMNS, entries[i].label, PHYS2D_BOLD);
        page_write(&app->page, left + LABEL_COLUMNS, row, width - LABEL_COLUMNS, entries[i].help,
                   0);
    }
}

/* The level's `about` follows the entries, in full. */
void draw_help(struct app *app, struct box box)
{
    static const char *const headings[] = {
        [MODE_PLAY] = "Keys", [MODE_EDIT] = "Keys in the editor", [MODE_PICK] = "Keys in the list"};
    const char *about = app->mode == MODE_PICK ? "" : phys2d_level_about(app_level(app));
    struct help_entry entries[MAX_ENTRIES];
    int count = list_entries(app, entries), columns = box.columns >= 2 * ENTRY_COLUMNS ? 2 : 1;
    int entry_rows = max_int(1, (count + columns - 1) / columns);
    int about_rows = wrapped_rows(about, box.columns - 2);
    struct box body = {0, box.top + 1, box.columns, box.rows - 1};
    int hidden = entry_rows + (about_rows ? about_rows + 1 : 0) - body.rows;
    app->help_scroll = max_int(0, min_int(app->help_scroll, hidden));

    page_fill(&app->page, box, " ", 0);
    int about_top = body.top + entry_rows + 1 - app->help_scroll;
    page_wrap(&app->page,
              (struct box){1, about_top, box.columns - 2, body.top + body.rows - about_top}, about,
              0);
    draw_entries(app, body, entries, count, entry_rows);
    page_fill(&app->page, (struct box){0, box.top, box.columns, 1}, " ", 0);
    page_write(&app->page, 1, box.top, box.columns - 1, headings[app->mode],
               PHYS2D_BOLD | PHYS2D_CYAN);
}
