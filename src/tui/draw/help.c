/* The help and the line of hints, both from the table of keys. */
#include "draw.h"

#include "tui/commands/keys.h"

#include <string.h>

enum { LABEL_COLUMNS = 11, ENTRY_COLUMNS = 39, HINT_GAP = 2, KEPT_HINTS = 2, MAX_HINTS = 16 };

static int hints_width(const char *const *hints, int count)
{
    int width = 2 - HINT_GAP;
    for (int i = 0; i < count; i++)
        width += (int)strlen(hints[i]) + HINT_GAP;
    return width;
}

/* In a narrow window hints drop out from the back, but for the last two: help and a way out. */
void draw_hints(struct app *app, struct box box)
{
    const char *hints[MAX_HINTS];
    int count = 0;
    for (size_t i = 0; i < binding_count && count < MAX_HINTS; i++)
        if (bindings[i].hinted & situation_of(app))
            hints[count++] = bindings[i].hint;
    for (; count > KEPT_HINTS && hints_width(hints, count) > box.columns; count--)
        memmove(hints + count - KEPT_HINTS - 1, hints + count - KEPT_HINTS,
                KEPT_HINTS * sizeof *hints);

    page_fill(&app->page, box, " ", 0);
    for (int i = 0, at = 1; i < count && box.rows > 0; i++) {
        char key[MESSAGE_SIZE];
        format(key, sizeof key, "%.*s", (int)strcspn(hints[i], " "), hints[i]);
        at += page_write(&app->page, at, box.top, box.columns - at, key, PHYS2D_BOLD);
        at += page_write(&app->page, at, box.top, box.columns - at, hints[i] + strlen(key), 0);
        at += HINT_GAP;
    }
}

static bool is_listed(const struct app *app, const struct binding *binding)
{
    return binding->label && (binding->situations & situation_under_help(app));
}

static void draw_entries(struct app *app, struct box box, int entry_rows)
{
    int index = 0;
    for (size_t i = 0; i < binding_count; i++) {
        if (!is_listed(app, &bindings[i]))
            continue;
        int left = 1 + index / entry_rows * ENTRY_COLUMNS;
        int row = box.top + index++ % entry_rows - app->help_scroll;
        if (!box_holds(box, left, row))
            continue;
        page_write(&app->page, left, row, LABEL_COLUMNS, bindings[i].label, PHYS2D_BOLD);
        page_write(&app->page, left + LABEL_COLUMNS, row, box.columns - left - LABEL_COLUMNS,
                   bindings[i].help, 0);
    }
}

/* The level's `about` follows the entries, in full. */
void draw_help(struct app *app, struct box box)
{
    static const char *const headings[] = {
        [MODE_PLAY] = "Keys", [MODE_EDIT] = "Keys in the editor", [MODE_PICK] = "Keys in the list"};
    const char *about = app->mode == MODE_PICK ? "" : phys2d_level_about(app_level(app));
    int count = 0, columns = box.columns >= 2 * ENTRY_COLUMNS ? 2 : 1;
    for (size_t i = 0; i < binding_count; i++)
        count += is_listed(app, &bindings[i]);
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
    draw_entries(app, body, entry_rows);
    page_fill(&app->page, (struct box){0, box.top, box.columns, 1}, " ", 0);
    page_write(&app->page, 1, box.top, box.columns - 1, headings[app->mode],
               PHYS2D_BOLD | PHYS2D_CYAN);
}
