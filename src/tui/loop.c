#include "loop.h"

#include "tui/commands/commands.h"
#include "tui/commands/keys.h"
#include "tui/draw/draw.h"
#include "tui/terminal/congestion.h"
#include "tui/terminal/glyphs.h"
#include "tui/terminal/signals.h"

static const double watch_interval = 0.2; /* s between checks of the level's file */
static const double longest_sleep = 0.05; /* s, while time runs or the screen is behind */
static const double work_slice = 0.03;    /* s of physics before keys and screen get a turn */
static const double key_slice = 0.1;      /* s of keys before the screen gets a turn */
static const double identity_wait =
    0.25; /* s that the first frame waits for the terminal to reply */

struct loop {
    struct app *app;
    struct terminal *terminal;
    double frame_time;             /* s */
    double next_frame, next_watch; /* when */
    bool keys_waiting;             /* more may have been read than were handled */
    bool shown;                    /* the screen shows all of the page */
    double first_frame;            /* when it is drawn, even if the terminal has not replied */
    struct congestion congestion;
    bool has_explained; /* that the link is slow */
};

static bool reset_screen(struct loop *loop)
{
    struct app *app = loop->app;
    app->wants_reset = false;
    app->stale = app->scene_stale = true;
    loop->next_frame = 0;
    return terminal_reset(loop->terminal) &&
           page_resize(&app->page, loop->terminal->columns, loop->terminal->rows);
}

static void handle_signals(struct loop *loop)
{
    struct app *app = loop->app;
    bool suspends = signals_take(SIGNAL_SUSPEND) || app->wants_suspend;
    app->wants_suspend = false;
    if (suspends)
        terminal_suspend(loop->terminal);
    if ((signals_take(SIGNAL_CONTINUED) || suspends) && !signals_ending()) {
        terminal_resume(loop->terminal);
        release_keys(app, ALL_KEYS);
        app->play.clock = now();
        app->wants_reset = true;
    }
    if (signals_take(SIGNAL_RESIZED))
        app->wants_reset = true;
}

/* Suits the picture to what the terminal has reported, and to the link. A still picture can take
 * its time, so it has full detail. */
static void adapt_picture(struct loop *loop)
{
    struct app *app = loop->app;
    struct picture *picture = &app->picture;
    const struct display *display = &loop->terminal->display;
    phys2d_detail detail = app_is_running(app) ? loop->congestion.detail : PHYS2D_DETAIL_FULL;
    phys2d_glyphs glyphs = picture->glyphs_chosen
                               ? app->page.glyphs
                               : glyphs_finest(loop->terminal->name, display->colors);
    if (glyphs == app->page.glyphs && detail == picture->detail &&
        display->colors == picture->colors && display->backdrop == picture->backdrop)
        return;
    app->page.glyphs = glyphs;
    picture->detail = detail;
    picture->colors = display->colors;
    picture->backdrop = display->backdrop;
    app->stale = app->scene_stale = true;
}

static void handle_keys(struct loop *loop)
{
    struct app *app = loop->app;
    double deadline = now() + key_slice;
    loop->keys_waiting = false;
    while (!app->wants_quit && !loop->keys_waiting && terminal_event(loop->terminal, &app->event)) {
        adapt_picture(loop);
        if (keys_takes_count(app))
            terminal_merge_repeats(loop->terminal, &app->event);
        keys_dispatch(app);
        loop->keys_waiting = app->wants_suspend || now() > deadline;
    }
}

static void handle_file(struct loop *loop)
{
    if (now() < loop->next_watch)
        return;
    loop->next_watch = now() + watch_interval;
    watch_file(loop->app);
}

static void explain_slow_link(struct loop *loop)
{
    if (flow_is_fixed_rate(&loop->terminal->flow))
        app_say(loop->app, TONE_PLAIN,
                "The link's speed cannot be seen from here, so the picture "
                "is sent sparingly. If it is fast, start with --fps 30.");
    else if (loop->app->picture.colors)
        app_say(loop->app, TONE_PLAIN,
                "The link is slow, so the picture is plainer while things move.");
    loop->has_explained = true;
}

static void show_frame(struct loop *loop)
{
    struct app *app = loop->app;
    double time = now();
    if (time < loop->first_frame && !loop->terminal->flow.answers)
        return;
    if (app->stale && time >= loop->next_frame) {
        bool on_beat = time < loop->next_frame + loop->frame_time;
        loop->next_frame = (on_beat ? loop->next_frame : time) + loop->frame_time;
        if (congestion_update(&loop->congestion, loop->shown, loop->frame_time) &&
            loop->congestion.detail == PHYS2D_DETAIL_SILHOUETTE && !loop->has_explained)
            explain_slow_link(loop);
        draw_frame(app);
        loop->shown = false;
    }
    if (!loop->shown)
        loop->shown = terminal_show(loop->terminal, &app->page);
}

static double wake_time(const struct loop *loop)
{
    const struct app *app = loop->app;
    if (loop->keys_waiting)
        return 0;
    double time = fmin(loop->next_watch, play_wake_time(app, loop->next_frame));
    if (app->stale)
        time = fmin(time,
                    fmax(loop->next_frame, loop->terminal->flow.answers ? 0 : loop->first_frame));
    return app_is_running(app) || !loop->shown ? fmin(time, now() + longest_sleep) : time;
}

/* The physics yields when a frame is due, but always gets some time. */
static double work_deadline(const struct loop *loop)
{
    return clamp(loop->next_frame, now() + work_slice / 3, now() + work_slice);
}

bool loop_run(struct app *app, struct terminal *terminal, int frames_a_second)
{
    struct loop loop = {app, terminal, 1.0 / frames_a_second, .first_frame = now() + identity_wait};
    app->wants_reset = true;
    app->play.clock = now();
    while (!app->wants_quit && !terminal->gone && !signals_ending()) {
        if (app->wants_reset && !reset_screen(&loop))
            return false;
        handle_file(&loop);
        adapt_picture(&loop);
        show_frame(&loop);
        terminal_wait(terminal, wake_time(&loop));
        handle_signals(&loop);
        play_advance(app, work_deadline(&loop));
        handle_keys(&loop);
    }
    return true;
}
