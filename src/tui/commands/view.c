/* How the world is looked at. Nothing here changes it. */
#include "cli/options.h"
#include "commands.h"

#include "keys.h"
#include "tui/terminal/glyphs.h"

static const double pan_fraction = 0.125; /* of the view, for one key */

static void toggle(struct app *app, enum instrument instrument, const char *name)
{
    bool shown = app->telemetry.shown[instrument] = !app->telemetry.shown[instrument];
    if (name)
        app_say(app, TONE_PLAIN, "%s %s.", name, shown ? "on" : "off");
}

void toggle_arrows(struct app *app)
{
    toggle(app, SHOW_ARROWS, "Velocity arrows");
}

void toggle_trails(struct app *app)
{
    toggle(app, SHOW_TRAILS, "Trails");
}

void toggle_flashes(struct app *app)
{
    toggle(app, SHOW_FLASHES, "Flashes at collisions");
}

void toggle_speeds(struct app *app)
{
    if (app->picture.colors == 256)
        toggle(app, SHOW_SPEEDS, "Colour by speed");
    else
        app_say(app, TONE_PLAIN, "Colour by speed needs 256 colours. Press v for velocity arrows.");
}

void toggle_panel(struct app *app)
{
    toggle(app, SHOW_PANEL, NULL);
}

void cycle_plots(struct app *app)
{
    plots_turn(&app->plots, charts_that_fit(app_layout(app).plots));
}

/* The wheel zooms about the pointer; a key, about what is being worked on if that is in view. */
static void zoom(struct app *app, int steps)
{
    const phys2d_canvas *canvas = app_canvas(app);
    if (!canvas)
        return;
    phys2d_vec about = view_of(canvas).centre, focus = app->editor.cursor;
    if (app->mode == MODE_PLAY)
        focus =
            app_selected(app).bits ? motion_of(app_world(app), app_selected(app)).position : about;
    if (app->event.key >= INPUT_PRESS)
        about = app_pointer(app);
    else if (is_in_view(canvas, focus) && app->camera.zoom + steps > 0)
        about = focus;
    camera_zoom(&app->camera, canvas, steps, about);
}

void zoom_in(struct app *app)
{
    zoom(app, 1);
}

void zoom_out(struct app *app)
{
    zoom(app, -1);
}

void zoom_to_fit(struct app *app)
{
    app->camera = (struct camera){.asked = app->camera.asked};
}

void pan(struct app *app)
{
    const phys2d_canvas *canvas = app_canvas(app);
    if (!canvas)
        return;
    phys2d_vec way = key_direction(app->event.key), step = times(extent_of(canvas), pan_fraction);
    camera_pan(&app->camera, canvas, vec(way.x * ceil(step.x), -way.y * ceil(step.y)));
}

void pan_with_mouse(struct app *app)
{
    const phys2d_canvas *canvas = app_canvas(app);
    if (canvas)
        camera_pan(&app->camera, canvas, times(app->mouse.moved, -1));
}

void toggle_follow(struct app *app)
{
    app->camera.follows = !app->camera.follows;
    app_say(app, TONE_PLAIN,
            app->camera.follows ? "The view follows the selected body. Press + to zoom in."
                                : "The view stays put. Press 0 to see the whole world.");
}

/* From finest to coarsest. A solid picture needs 256 colours. */
static phys2d_glyphs next_glyphs(phys2d_glyphs glyphs, int colors)
{
    if (glyphs == PHYS2D_ASCII)
        return colors == 256 ? PHYS2D_SEXTANTS : PHYS2D_BRAILLE;
    return glyphs == PHYS2D_HALVES ? PHYS2D_BRAILLE : is_solid(glyphs) ? glyphs - 1 : glyphs + 1;
}

void cycle_glyphs(struct app *app)
{
    if (!app->picture.has_unicode) {
        app_say(app, TONE_PLAIN,
                "The locale is not UTF-8. If the terminal is, start with "
                "--glyphs braille.");
        return;
    }
    app->page.glyphs = next_glyphs(app->page.glyphs, app->picture.colors);
    app->picture.glyphs_chosen = true;
    app_say(app, TONE_PLAIN, "Drawing as with --glyphs %s.", cli_glyphs_name(app->page.glyphs));
}

void toggle_help(struct app *app)
{
    app->help_open = !app->help_open;
    app->help_scroll = 0;
}

void scroll_help(struct app *app)
{
    bool by_page = app->event.key == INPUT_PAGE_UP || app->event.key == INPUT_PAGE_DOWN;
    app->help_scroll -= (int)key_direction(app->event.key).y * (by_page ? app->page.rows / 2 : 1);
}

void redraw(struct app *app)
{
    app->wants_reset = true;
}

void suspend(struct app *app)
{
    app->wants_suspend = true;
}
