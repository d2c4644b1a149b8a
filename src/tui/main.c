/* phys2d-tui: the command line, and the loop that joins the terminal to everything else. */
#include "cli/levels.h"
#include "cli/options.h"
#include "tui/commands/commands.h"
#include "tui/commands/keys.h"
#include "tui/document/recovery.h"
#include "tui/draw/draw.h"
#include "tui/terminal/signals.h"
#include "tui/terminal/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const double watch_interval = 0.2; /* s between glances at the level's file */
static const double longest_sleep = 0.05; /* s, while time runs or the screen is behind */
static const double work_slice = 0.03;    /* s of physics before keys and screen get a turn */
static const double key_slice = 0.1;      /* s of keys before the screen gets a turn */
static const double strain_time = 1.5;    /* s that the link must lag before colour is shed */
static const double first_respite = 4;    /* s that it must keep up before colour is tried again */

enum { USUAL_FPS = 30, MOST_FPS = 240 };

struct options {
    bool paused, has_glyphs, list_keys;
    phys2d_glyphs glyphs;
    const char *record;
    int fps; /* 0 unless asked for */
};

static const char *set_paused(void *options, const char *value)
{
    (void)value;
    ((struct options *)options)->paused = true;
    return NULL;
}

static const char *set_list_keys(void *options, const char *value)
{
    (void)value;
    ((struct options *)options)->list_keys = true;
    return NULL;
}

static const char *set_record(void *options, const char *value)
{
    ((struct options *)options)->record = value;
    return *value ? NULL : "the name of a new file";
}

static const char *set_glyphs(void *context, const char *value)
{
    struct options *options = context;
    for (phys2d_glyphs glyphs = PHYS2D_BRAILLE; glyphs <= PHYS2D_ASCII; glyphs++)
        if (strcmp(value, glyphs_name(glyphs)) == 0) {
            options->glyphs = glyphs;
            options->has_glyphs = true;
            return NULL;
        }
    return "braille, blocks or ascii";
}

static const char *set_fps(void *options, const char *value)
{
    bool good = cli_whole_number(value, 1, MOST_FPS, &((struct options *)options)->fps);
    return good ? NULL : "a whole number from 1 to 240";
}

static void introduce(void)
{
    puts("Play, measure and edit a level in the terminal. LEVEL is a file, - for standard input,\n"
         "or the name of a shipped level, such as box. With no LEVEL, pick one from a list.");
}

static const struct cli_option option_table[] = {
    {"--paused", NULL, "start paused", set_paused},
    {"--record", "FILE", "write the run to a new FILE, as a level that replays it", set_record},
    {"--glyphs", "KIND", "draw in braille, blocks or ascii", set_glyphs},
    {"--fps", "N", "draw at most N frames a second (30)", set_fps},
    {"--keys", NULL, "list every key, and exit", set_list_keys},
};

static const struct cli_usage usage = {
    .program = "phys2d-tui",
    .synopsis = "[LEVEL] [OPTION...]",
    .introduce = introduce,
    .options = option_table,
    .option_count = COUNT(option_table),
    .closing = "Arrows steer, ? shows the keys and q quits. See phys2d-tui(1) and phys2d-level(5).",
};

static bool complain(const char *path, const char *message)
{
    phys2d_error error = {.struct_size = sizeof error, .message = message};
    cli_print_error((void *)path, &error);
    return false;
}

struct loop {
    struct app *app;
    struct terminal terminal;
    double frame_time;             /* s */
    double next_frame, next_watch; /* when */
    bool keys_waiting;             /* more may have been read than were handled */
    bool shown;                    /* the screen shows all of the page */
    double strain;                 /* s: rises while the link lags, falls while it keeps up */
    double respite;
};

static bool reset_screen(struct loop *loop)
{
    struct app *app = loop->app;
    app->wants_reset = false;
    app->stale = app->scene_stale = true;
    loop->next_frame = 0;
    return terminal_reset(&loop->terminal) &&
           page_resize(&app->page, loop->terminal.columns, loop->terminal.rows);
}

static void attend_to_signals(struct loop *loop)
{
    struct app *app = loop->app;
    bool suspends = signals_take(NEWS_SUSPEND) || app->wants_suspend;
    app->wants_suspend = false;
    if (suspends)
        terminal_suspend(&loop->terminal);
    if ((signals_take(NEWS_CONTINUED) || suspends) && !signals_ending()) {
        terminal_resume(&loop->terminal);
        app->play.clock = now();
        app->wants_reset = true;
    }
    if (signals_take(NEWS_RESIZED))
        app->wants_reset = true;
}

static void attend_to_keys(struct loop *loop)
{
    struct app *app = loop->app;
    double deadline = now() + key_slice;
    loop->keys_waiting = false;
    while (!app->wants_quit && !loop->keys_waiting &&
           terminal_event(&loop->terminal, &app->event)) {
        keys_dispatch(app);
        loop->keys_waiting = app->wants_suspend || now() > deadline;
    }
}

static void attend_to_file(struct loop *loop)
{
    if (now() < loop->next_watch)
        return;
    loop->next_watch = now() + watch_interval;
    watch_file(loop->app);
}

/* Colour is shed while the link lags. Each time it waits twice as long to return, so that a link
 * which is just fast enough without it does not flicker. */
static void judge_link(struct loop *loop)
{
    bool *plain = &loop->app->page.plain_picture;
    loop->strain += loop->shown ? -loop->frame_time : loop->frame_time;
    loop->strain = clamp(loop->strain, *plain ? -loop->respite : 0, strain_time);
    if (*plain ? loop->strain <= -loop->respite : loop->strain >= strain_time) {
        loop->respite *= *plain ? 2 : 1;
        *plain = !*plain;
    }
}

static void show_frame(struct loop *loop)
{
    struct app *app = loop->app;
    double time = now();
    if (app->stale && time >= loop->next_frame) {
        bool on_beat = time < loop->next_frame + loop->frame_time;
        loop->next_frame = (on_beat ? loop->next_frame : time) + loop->frame_time;
        judge_link(loop);
        draw_frame(app);
        loop->shown = false;
    }
    if (!loop->shown)
        loop->shown = terminal_show(&loop->terminal, &app->page);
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

static bool run(struct loop *loop)
{
    struct app *app = loop->app;
    app->wants_reset = true;
    app->play.clock = now();
    while (!app->wants_quit && !loop->terminal.gone && !signals_ending()) {
        if (app->wants_reset && !reset_screen(loop))
            return false;
        attend_to_file(loop);
        show_frame(loop);
        terminal_wait(&loop->terminal, wake_time(loop));
        attend_to_signals(loop);
        play_advance(app, now() + work_slice);
        attend_to_keys(loop);
    }
    return true;
}

static bool open_level(struct app *app, const char *name)
{
    char path[CLI_PATH_SIZE];
    phys2d_level *level = NULL;
    phys2d_text text = {0};
    cli_find_level(app->program, name, path);
    if (!cli_open_level(path, &level, &text, cli_print_error, path))
        return false;
    bool adopted = document_adopt(&app->document, path, level, text);
    phys2d_text_free(&text);
    return adopted || complain(path, phys2d_status_text(PHYS2D_ERR_MEMORY));
}

static bool open_tape(struct app *app, const char *path)
{
    if (!path || tape_open(&app->play.timeline.tape, path))
        return true;
    return complain(path,
                    errno == EEXIST ? "it already exists; record to a new file" : strerror(errno));
}

static bool choose_glyphs(struct app *app, const struct options *options)
{
    bool insists = options->has_glyphs && options->glyphs != PHYS2D_ASCII;
    phys2d_glyphs best = terminal_choose_glyphs(insists);
    app->page.glyphs = options->has_glyphs ? options->glyphs : best;
    app->has_unicode = best != PHYS2D_ASCII;
    return !insists || app->has_unicode ||
           complain(usage.program, "this host has no UTF-8 locale; use --glyphs ascii");
}

/* Comes before the terminal is given back, which may take a while or never end. */
static void rescue_edits(const struct app *app, char last_words[MESSAGE_SIZE])
{
    const struct document *document = &app->document;
    const struct typing *typing = &app->dialog.typing;
    bool was_typing = app->dialog.accept && typing->touched && app->mode == MODE_EDIT;
    if (app->wants_quit || !(document_is_edited(document) || was_typing))
        return;
    char path[PATH_SIZE];
    if (recovery_write(document->path, document_text(document), was_typing ? typing->text : "",
                       path))
        format(last_words, MESSAGE_SIZE, "the unsaved edits are in %s", path);
    else
        format(last_words, MESSAGE_SIZE, "the unsaved edits are lost: %s", strerror(errno));
}

static bool use_terminal(struct app *app, const struct options *options, bool input_was_level)
{
    struct loop loop = {.app = app,
                        .frame_time = 1.0 / (options->fps ? options->fps : USUAL_FPS),
                        .respite = first_respite};
    const char *obstacle = terminal_open(&loop.terminal, input_was_level, options->fps != 0);
    if (obstacle)
        return complain(usage.program, obstacle);

    if (!app->document.level)
        picker_open(app);
    bool ran = (!app->document.level || play_new_level(app)) && run(&loop);
    char last_words[MESSAGE_SIZE] = "";
    rescue_edits(app, last_words);
    terminal_close(&loop.terminal);
    if (*last_words)
        complain(usage.program, last_words);
    return ran || complain(usage.program, phys2d_status_text(PHYS2D_ERR_MEMORY));
}

int main(int argc, char **argv)
{
    static struct app app;
    struct options options = {0};
    int levels = cli_parse(&usage, argc, argv, &options);
    if (levels > 1)
        cli_misuse(&usage, "give one LEVEL, not %d", levels);
    if (options.list_keys)
        return keys_print(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;

    app.program = argv[0];
    app.play.paused = options.paused;
    bool good = (levels == 0 || open_level(&app, argv[1])) && choose_glyphs(&app, &options) &&
                open_tape(&app, options.record) &&
                use_terminal(&app, &options, levels == 1 && strcmp(argv[1], "-") == 0);
    app_free(&app);
    if (app.play.timeline.tape.failure)
        good = complain(options.record, strerror(app.play.timeline.tape.failure));
    signals_pass_on();
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
