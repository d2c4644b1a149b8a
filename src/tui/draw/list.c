/* The picker's list, and the caption over its preview. */
#include "draw.h"

#include "tui/commands/commands.h"

#include <string.h>

enum { NAME_COLUMNS = 17 };

/* A shipped level goes by the name that finds it from any folder; a local one by its path. */
static void draw_entry(struct page *page, struct box box, const struct entry *entry, bool chosen)
{
    char name[PATH_SIZE];
    format(name, sizeof name, "%s", entry->folder == 0 ? file_name(entry->path) : entry->path);
    if (entry->section < SECTION_LOCAL && strrchr(name, '.'))
        *strrchr(name, '.') = '\0';
    unsigned ink = chosen ? PHYS2D_REVERSE : 0;
    page_fill(page, box, " ", ink);
    page_write(page, box.left, box.top, box.columns, chosen ? ">" : " ", ink);
    int used =
        2 + page_write(page, box.left + 2, box.top, box.columns - 2, name, ink | PHYS2D_BOLD);
    used = max_int(used + 1, NAME_COLUMNS + 1);
    page_write(page, box.left + used, box.top, box.columns - used, entry->title, ink);
}

static void draw_caption(struct app *app, struct box box)
{
    const struct picker *picker = &app->picker;
    box.columns--;
    if (!picker->preview) {
        page_wrap(&app->page, box,
                  picker->catalog.count ? picker->complaint
                                        : "No levels were found. Press n to build one.",
                  PHYS2D_BOLD | PHYS2D_RED);
        return;
    }
    int rows =
        page_wrap(&app->page, (struct box){box.left, box.top, box.columns, min_int(box.rows, 1)},
                  phys2d_level_title(picker->preview), PHYS2D_BOLD);
    page_wrap(&app->page, (struct box){box.left, box.top + rows, box.columns, box.rows - rows},
              phys2d_level_about(picker->preview), 0);
}

void draw_list(struct app *app, const struct layout *layout)
{
    static const char *const headings[] = {[SECTION_GAMES] = "Games",
                                           [SECTION_EXPERIMENTS] = "Experiments",
                                           [SECTION_SHOWPIECES] = "Showpieces",
                                           [SECTION_LOCAL] = "In this folder",
                                           [SECTION_RECOVERED] = "Recovered edits"};
    if (app->mode != MODE_PICK)
        return;
    const struct picker *picker = &app->picker;
    struct box list = layout->list;
    size_t first = picker_first_shown(picker, list.rows);
    for (size_t i = 0; i < picker->catalog.count; i++) {
        const struct entry *entry = &picker->catalog.entries[i];
        int row = list.top + (int)entry->row - (int)first;
        if ((i == 0 || entry[-1].section != entry->section) && box_holds(list, list.left, row - 1))
            page_write(&app->page, list.left + 1, row - 1, list.columns - 2,
                       headings[entry->section], PHYS2D_BOLD | PHYS2D_CYAN);
        if (box_holds(list, list.left, row))
            draw_entry(&app->page, (struct box){list.left, row, list.columns - 2, 1}, entry,
                       i == picker->chosen);
    }
    draw_caption(app, layout->caption);
}
