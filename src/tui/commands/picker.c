/* The list of levels. The level in play waits behind it until another is chosen. */
#include "commands.h"

#include "cli/levels.h"
#include "keys.h"

static const struct entry *chosen_entry(const struct picker *picker)
{
    return picker->chosen < picker->catalog.count ? &picker->catalog.entries[picker->chosen] : NULL;
}

static void choose(struct picker *picker, size_t index)
{
    phys2d_level_destroy(picker->preview);
    picker->preview = NULL;
    picker->complaint[0] = '\0';
    picker->chosen = index;
    const struct entry *entry = chosen_entry(picker);
    struct problem problem;
    problem_clear(&problem);
    if (entry && !cli_open_level(entry->path, &picker->preview, NULL, problem_record, &problem))
        problem_describe(&problem, entry->path, picker->complaint);
}

void picker_open(struct app *app)
{
    struct picker *picker = &app->picker;
    catalog_scan(&picker->catalog, app->program);
    size_t index = 0;
    for (size_t i = 0; i < picker->catalog.count; i++)
        if (same_file(picker->catalog.entries[i].path, app->document.path))
            index = i;
    choose(picker, index);
    picker->came_from = app->mode;
    app->mode = MODE_PICK;
    app->notes.passing[0] = '\0';
    char untitled[PATH_SIZE];
    untitled_path(untitled);
    mention_recovery(app, untitled);
}

void picker_leave(struct app *app)
{
    if (app->play.timeline.level)
        app->mode = app->picker.came_from;
}

size_t picker_first_shown(const struct picker *picker, int rows)
{
    size_t page = (size_t)max_int(rows, 1);
    return chosen_entry(picker) ? chosen_entry(picker)->row / page * page : 0;
}

void picker_move(struct app *app)
{
    struct picker *picker = &app->picker;
    int key = app->event.key;
    double count = (double)picker->catalog.count, stride = 1;
    if (key == INPUT_PAGE_UP || key == INPUT_PAGE_DOWN)
        stride = app_layout(app).list.rows;
    if (key == INPUT_HOME || key == INPUT_END)
        stride = count;
    double wanted = (double)picker->chosen - stride * key_direction(key).y;
    size_t index = (size_t)clamp(wanted, 0, fmax(count - 1, 0));
    if (index != picker->chosen)
        choose(picker, index);
}

void picker_click(struct app *app)
{
    struct picker *picker = &app->picker;
    struct box list = app_layout(app).list;
    if (!box_holds(list, app->mouse.column, app->mouse.row))
        return;
    size_t row = picker_first_shown(picker, list.rows) + (size_t)(app->mouse.row - list.top);
    size_t index = 0;
    while (index < picker->catalog.count && picker->catalog.entries[index].row != row)
        index++;
    if (index == picker->chosen)
        picker_play(app);
    else if (index < picker->catalog.count)
        choose(picker, index);
}

/* Whatever happens, the editor's handles belong to the level before. */
static void use_opened(struct app *app, bool opened, const struct problem *problem, bool edits)
{
    if (!opened) {
        app_say(app, TONE_BAD, "Not opened: %s", problem->message);
        return;
    }
    app->editor.picked = NULL;
    app->picker.came_from = MODE_PLAY;
    if (play_new_level(app, NULL) && edits)
        editor_enter(app);
}

static void open_chosen(struct app *app, bool edits)
{
    struct problem problem;
    bool opened = document_open(&app->document, chosen_entry(&app->picker)->path, &problem);
    use_opened(app, opened, &problem, edits);
}

static void play_chosen(struct app *app)
{
    open_chosen(app, false);
}

static void edit_chosen(struct app *app)
{
    open_chosen(app, true);
}

static void begin_level(struct app *app)
{
    struct problem problem;
    bool begun = document_begin(&app->document, app->picker.wants_gravity, &problem);
    use_opened(app, begun, &problem, true);
}

void picker_play(struct app *app)
{
    if (chosen_entry(&app->picker))
        unless_edits_are_lost(app, "Open another level", play_chosen);
}

void picker_edit(struct app *app)
{
    if (chosen_entry(&app->picker))
        unless_edits_are_lost(app, "Open another level", edit_chosen);
}

void picker_new(struct app *app)
{
    app->picker.wants_gravity = app->event.key == 'N';
    unless_edits_are_lost(app, "Begin a new level", begin_level);
}
