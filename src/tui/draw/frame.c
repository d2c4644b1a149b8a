#include "draw.h"

/* While a rewind is being replayed, the last picture stays. */
static void draw_scene(struct app *app, struct box box)
{
    phys2d_canvas *canvas = app_canvas(app);
    if (!canvas)
        return;
    if (app->scene_stale && !timeline_is_behind(&app->play.timeline)) {
        phys2d_canvas_clear(canvas);
        if (app->mode == MODE_PLAY)
            draw_play(app, canvas);
        else if (app->mode == MODE_EDIT)
            draw_editor(app, canvas);
        else
            phys2d_draw_world(canvas, app_world(app), app_selected(app));
        app->scene_stale = false;
    }
    page_picture(&app->page, box, canvas);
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
        draw_note(app, &layout);
    }
    draw_status(app, layout.status);
    draw_hints(app, layout.hints);
    draw_dialog(app, &layout);
    app->stale = false;
}
