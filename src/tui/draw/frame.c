#include "draw.h"

#include "tui/terminal/glyphs.h"

/* With fewer than 256 colours, a solid picture can only be a silhouette. */
static phys2d_detail detail_of(const struct app *app)
{
    bool lacks_colors = is_solid(app->page.glyphs) && app->picture.colors < 256;
    return lacks_colors ? PHYS2D_DETAIL_SILHOUETTE : app->picture.detail;
}

static bool shows_speeds(const struct app *app)
{
    return app->mode == MODE_PLAY && app->telemetry.shown[SHOW_SPEEDS] &&
           detail_of(app) != PHYS2D_DETAIL_SILHOUETTE;
}

static void set_style(struct app *app, phys2d_canvas *canvas)
{
    phys2d_style style = PHYS2D_INIT(phys2d_style);
    style.backdrop = app->picture.backdrop;
    style.detail = detail_of(app);
    if (shows_speeds(app))
        style.top_speed = app->picture.top_speed =
            fit_top_speed(app_world(app), app->picture.top_speed);
    (void)phys2d_canvas_set_style(canvas, &style);
}

/* While a rewind is being replayed, the last picture stays. */
static void draw_scene(struct app *app, struct box box)
{
    phys2d_canvas *canvas = app_canvas(app);
    if (!canvas)
        return;
    if (app->scene_stale && (app->mode != MODE_PLAY || !timeline_is_behind(&app->play.timeline))) {
        phys2d_canvas_clear(canvas);
        set_style(app, canvas);
        if (app->mode == MODE_PLAY)
            draw_play(app, canvas);
        else if (app->mode == MODE_EDIT)
            draw_editor(app, canvas);
        else
            phys2d_draw_world(canvas, app_world(app), app_selected(app));
        app->scene_stale = false;
    }
    page_picture(&app->page, box, canvas, detail_of(app) != PHYS2D_DETAIL_SILHOUETTE);
    draw_labels(app, canvas, box);
    if (shows_speeds(app))
        draw_speed_legend(&app->page, box, app->picture.top_speed);
}

void draw_frame(struct app *app)
{
    struct layout layout = app_layout(app);
    page_clear(&app->page);
    if (app->help_open) {
        draw_help(app,
                  (struct box){0, 1, app->page.columns, app->page.rows - 1 - layout.hints.rows});
    } else {
        draw_scene(app, layout.scene);
        draw_list(app, &layout);
        draw_panel(app, layout.panel);
        draw_plots(app, layout.plots);
        int message_rows = draw_note(app, &layout);
        draw_banner(app, layout.scene, layout.note.top + message_rows);
    }
    draw_status(app, layout.status);
    draw_hints(app, layout.hints);
    draw_dialog(app, &layout);
    app->stale = false;
}
