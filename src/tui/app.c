#include "app.h"

#include <stdarg.h>
#include <string.h>

static const double note_time = 4;     /* s that even the shortest note stays */
static const double reading_rate = 20; /* characters a second */

enum { PANEL_COLUMNS = 27, LIST_COLUMNS = 34, CAPTION_ROWS = 6 };
enum { CHART_COLUMNS = 36, CHART_ROWS = 8 }; /* a smaller chart is hard to read */
enum { GRID_COLUMNS = 4 };                   /* about this far apart */

void app_free(struct app *app)
{
    timeline_free(&app->play.timeline);
    phys2d_level_destroy(app->play.earlier);
    document_free(&app->document);
    handles_free(&app->editor.handle_set);
    catalog_free(&app->picker.catalog);
    phys2d_level_destroy(app->picker.preview);
    phys2d_canvas_destroy(app->scene.canvas);
    phys2d_canvas_destroy(app->plot.canvas);
    page_free(&app->page);
}

const phys2d_level *app_level(const struct app *app)
{
    if (app->mode == MODE_PICK)
        return app->picker.preview;
    return app->mode == MODE_EDIT ? app->document.level : app->play.timeline.level;
}

const phys2d_world *app_world(const struct app *app)
{
    return phys2d_level_world(app_level(app));
}

phys2d_id app_selected(const struct app *app)
{
    if (app->mode == MODE_EDIT && app->editor.picked)
        return app->editor.picked->body;
    if (app->mode == MODE_PLAY && body_of(app_world(app), app->play.examined).name)
        return app->play.examined;
    return phys2d_level_selected(app_level(app));
}

bool app_has_dialog(const struct app *app)
{
    return app->dialog.accept || app->dialog.on_yes;
}

bool app_is_running(const struct app *app)
{
    return app->mode == MODE_PLAY && !app->play.paused && !app_has_dialog(app) && !app->help_open;
}

double app_speed(const struct app *app)
{
    return ldexp(1, app->play.speed_power);
}

double app_time(const struct app *app)
{
    const struct timeline *timeline = &app->play.timeline;
    return app->mode == MODE_PLAY ? (double)timeline->present / timeline->rate : 0;
}

bool app_is_aiming(const struct app *app)
{
    const phys2d_level *level = app_level(app);
    return phys2d_level_control(level) == PHYS2D_BY_SHOT && phys2d_level_selected(level).bits &&
           outcome_of(level).result != PHYS2D_WON;
}

bool app_shows_banner(const struct app *app)
{
    return app->mode == MODE_PLAY && !app->play.banner_closed &&
           outcome_of(app_level(app)).result != PHYS2D_UNDECIDED;
}

double reading_time(const char *text)
{
    return note_time + (double)strlen(text) / reading_rate;
}

void app_say(struct app *app, enum tone tone, const char *pattern, ...)
{
    struct notes *notes = &app->notes;
    va_list values;
    va_start(values, pattern);
    (void)vsnprintf(notes->passing, MESSAGE_SIZE, pattern, values);
    va_end(values);
    notes->tone = tone;
    notes->until = now() + reading_time(notes->passing);
    app->stale = true;
}

static struct box cut_top(struct box *rest, int rows)
{
    struct box cut = {rest->left, rest->top, rest->columns, rows};
    rest->top += rows;
    rest->rows -= rows;
    return cut;
}

static struct box cut_bottom(struct box *rest, int rows)
{
    rest->rows -= rows;
    return (struct box){rest->left, rest->top + rest->rows, rest->columns, rows};
}

static struct box cut_left(struct box *rest, int columns)
{
    struct box cut = {rest->left, rest->top, columns, rest->rows};
    rest->left += columns;
    rest->columns -= columns;
    return cut;
}

static struct box cut_right(struct box *rest, int columns)
{
    rest->columns -= columns;
    return (struct box){rest->left + rest->columns, rest->top, columns, rest->rows};
}

/* In play only the level's `about` has rows of its own, and only at first. */
static int note_rows(const struct app *app)
{
    if (app->mode != MODE_PLAY)
        return 1;
    if (app->notes.about_time_left <= 0)
        return 0;
    int wanted = wrapped_rows(phys2d_level_about(app_level(app)), app->page.columns - 2);
    return min_int(wanted, app->page.rows / 5);
}

int charts_across(struct box box)
{
    return max_int(1, box.columns / CHART_COLUMNS);
}

size_t charts_that_fit(struct box box)
{
    return (size_t)charts_across(box) * (size_t)max_int(1, box.rows / CHART_ROWS);
}

/* The plots go beside the world or under it, whichever leaves it larger. That is judged on the
 * whole page, so that they stay where they are when a note goes. */
static struct box cut_plots(const struct app *app, struct box *rest)
{
    phys2d_vec size = settings_of(app_world(app)).size;
    int columns = app->page.columns - (app->telemetry.shown[SHOW_PANEL] ? PANEL_COLUMNS : 0);
    int rows = app->page.rows - 2;
    int width = max_int(CHART_COLUMNS + 4, columns / 3), height = max_int(CHART_ROWS + 1, rows / 3);
    double scale_beside = fmin((columns - width) / size.x, 2 * rows / size.y);
    double scale_under = fmin(columns / size.x, 2 * (rows - height) / size.y);
    if (columns >= 2 * width && scale_beside > scale_under)
        return cut_right(rest, width);
    return cut_bottom(rest, min_int(height, rest->rows / 2));
}

/* The world comes first: in a small window the other parts give way, one by one. */
struct layout app_layout(const struct app *app)
{
    struct layout layout = {0};
    struct box rest = {0, 0, app->page.columns, app->page.rows};
    layout.status = cut_top(&rest, 1);
    layout.hints = cut_bottom(&rest, rest.rows >= 4);
    layout.note = cut_top(&rest, rest.rows >= 8 ? note_rows(app) : 0);
    if (app->mode == MODE_PICK) {
        bool narrow = rest.columns < 2 * LIST_COLUMNS;
        layout.list = cut_left(&rest, narrow ? rest.columns * 2 / 5 : LIST_COLUMNS);
        layout.caption = cut_top(&rest, min_int(CAPTION_ROWS, rest.rows / 3));
    }
    if (app->mode == MODE_PLAY && app->plots.shown)
        layout.plots = cut_plots(app, &rest);
    if (app->mode != MODE_PICK && app->telemetry.shown[SHOW_PANEL])
        layout.panel = cut_right(&rest, min_int(PANEL_COLUMNS, rest.columns * 2 / 3));
    layout.scene = rest;
    return layout;
}

phys2d_canvas *app_canvas(struct app *app)
{
    phys2d_canvas *canvas = cached_canvas_fit(&app->scene, app_layout(app).scene, app->page.glyphs);
    if (!canvas || !app_level(app))
        return NULL;
    bool may_follow = app->mode == MODE_PLAY && app->mouse.drag == DRAG_NONE;
    if (app->mode == MODE_PICK)
        phys2d_view_fit(canvas, app_world(app));
    else
        camera_aim(&app->camera, canvas, app_world(app), may_follow ? app_selected(app) : NO_BODY);
    return canvas;
}

phys2d_vec app_pointer(struct app *app)
{
    const phys2d_canvas *canvas = app_canvas(app);
    struct box scene = app_layout(app).scene;
    phys2d_vec place = vec(clamp(app->mouse.column - scene.left, 0, scene.columns - 1) + 0.5,
                           clamp(app->mouse.row - scene.top, 0, scene.rows - 1) + 0.5);
    return canvas ? phys2d_view_to_world(canvas, place) : vec(0, 0);
}

double app_scale(struct app *app)
{
    const phys2d_canvas *canvas = app_canvas(app);
    return canvas ? view_of(canvas).scale : 1;
}

double app_grid(struct app *app)
{
    return round_number_near(GRID_COLUMNS * app_scale(app));
}
