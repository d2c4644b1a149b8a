#include "loop.h"

#include "tui/commands/commands.h"
#include "tui/commands/keys.h"
#include "tui/draw/draw.h"
#include "tui/terminal/signals.h"

static const double watch_interval = 0.2;    /* s between glances at the level's file */
static const double longest_sleep = 0.05;    /* s, while time runs or the screen is behind */
static const double work_slice = 0.03;       /* s of physics before keys and screen get a turn */
static const double key_slice = 0.1;         /* s of keys before the screen gets a turn */
static const double congestion_time = 1.5;   /* s that the link must lag before colour is shed */
static const double first_recovery_time = 4; /* s */

struct loop {
    struct app *app;
    struct terminal *terminal;
    double frame_time;             /* s */
    double next_frame, next_watch; /* when */
    bool keys_waiting;             /* more may have been read than were handled */
    bool shown;                    /* the screen shows all of the page */
    double congestion;             /* s: rises while the link lags, falls while it keeps up */
    double recovery_time;          /* s that it must keep up before colour returns */
    bool plain;                    /* colour has been shed */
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
        app->play.clock = now();
        app->wants_reset = true;
    }
    if (signals_take(SIGNAL_RESIZED))
        app->wants_reset = true;
}

static void handle_keys(struct loop *loop)
{
    struct app *app = loop->app;
    double deadline = now() + key_slice;
    loop->keys_waiting = false;
    while (!app->wants_quit && !loop->keys_waiting && terminal_event(loop->terminal, &app->event)) {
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

static void explain_monochrome(struct loop *loop)
{
    const struct flow *flow = &loop->terminal->flow;
    if (flow_is_fixed_rate(flow))
        app_say(loop->app, TONE_PLAIN,
                "The link's speed cannot be seen from here, so the picture "
                "is sent sparingly. If it is fast, start with --fps 30.");
    else if (loop->terminal->display.colors)
        app_say(loop->app, TONE_PLAIN,
                "The link is slow, so colour is left out while things move.");
}

/* Colour is shed while the link lags. Each time it waits twice as long to return, so that a link
 * which is just fast enough without it does not flicker. */
static void measure_congestion(struct loop *loop)
{
    loop->congestion += loop->shown ? -loop->frame_time : loop->frame_time;
    loop->congestion =
        clamp(loop->congestion, loop->plain ? -loop->recovery_time : 0, congestion_time);
    if (loop->plain && loop->congestion <= -loop->recovery_time) {
        loop->plain = false;
        loop->recovery_time *= 2;
    } else if (!loop->plain && loop->congestion >= congestion_time) {
        loop->plain = true;
        if (loop->recovery_time == first_recovery_time)
            explain_monochrome(loop);
    }
    loop->app->page.plain_picture = loop->plain && app_is_running(loop->app);
}

static void show_frame(struct loop *loop)
{
    struct app *app = loop->app;
    double time = now();
    if (app->stale && time >= loop->next_frame) {
        bool on_beat = time < loop->next_frame + loop->frame_time;
        loop->next_frame = (on_beat ? loop->next_frame : time) + loop->frame_time;
        measure_congestion(loop);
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
        time = fmin(time, loop->next_frame);
    return app_is_running(app) || !loop->shown ? fmin(time, now() + longest_sleep) : time;
}

/* The physics yields when a frame is due, but always gets some time. */
static double work_deadline(const struct loop *loop)
{
    return clamp(loop->next_frame, now() + work_slice / 3, now() + work_slice);
}

bool loop_run(struct app *app, struct terminal *terminal, int frames_a_second)
{
    struct loop loop = {app, terminal, 1.0 / frames_a_second, .recovery_time = first_recovery_time};
    app->wants_reset = true;
    app->play.clock = now();
    while (!app->wants_quit && !terminal->gone && !signals_ending()) {
        if (app->wants_reset && !reset_screen(&loop))
            return false;
        handle_file(&loop);
        show_frame(&loop);
        terminal_wait(terminal, wake_time(&loop));
        handle_signals(&loop);
        play_advance(app, work_deadline(&loop));
        handle_keys(&loop);
    }
    return true;
}
