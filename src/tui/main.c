/* phys2d-tui: the command line, the start and the end. */
#include "cli/levels.h"
#include "cli/options.h"
#include "cli/write.h"
#include "loop.h"
#include "tui/commands/commands.h"
#include "tui/commands/keys.h"
#include "tui/document/recovery.h"
#include "tui/terminal/glyphs.h"
#include "tui/terminal/signals.h"
#include "tui/terminal/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_FPS = 30, MAX_FPS = 240 };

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
    options->has_glyphs = true;
    return cli_read_glyphs(value, &options->glyphs);
}

static const char *set_fps(void *options, const char *value)
{
    bool good = cli_whole_number(value, 1, MAX_FPS, &((struct options *)options)->fps);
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
    {"--glyphs", "KIND", "sextants, quadrants, halves; or braille, blocks, ascii", set_glyphs},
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

static bool open_level(struct app *app, const char *name)
{
    char path[CLI_PATH_SIZE];
    phys2d_level *level = NULL;
    phys2d_text text = {0};
    cli_find_level(app->program, name, path);
    if (!cli_open_level(path, &level, &text, cli_print_error, path)) {
        if (strcmp(path, "-") != 0 && access(path, F_OK) != 0)
            complain(path, "to build a new level, run phys2d-tui with no name and press n");
        return false;
    }
    bool adopted = document_adopt(&app->document, path, level, text);
    phys2d_text_free(&text);
    return adopted || complain(path, phys2d_status_text(PHYS2D_ERR_MEMORY));
}

static bool open_recorder(struct app *app, const char *path)
{
    if (!path || recorder_open(&app->play.timeline.recorder, path))
        return true;
    return complain(path,
                    errno == EEXIST ? "it already exists; record to a new file" : strerror(errno));
}

static bool choose_glyphs(struct app *app, const struct options *options)
{
    bool insists = options->has_glyphs && options->glyphs != PHYS2D_ASCII;
    app->picture.has_unicode = glyphs_set_locale(insists);
    app->picture.glyphs_chosen = options->has_glyphs || !app->picture.has_unicode;
    app->page.glyphs = options->has_glyphs ? options->glyphs : PHYS2D_ASCII;
    return !insists || app->picture.has_unicode ||
           complain(usage.program, "this host has no UTF-8 locale; use --glyphs ascii");
}

/* Comes before the terminal is restored, which may take a while or never end. */
static void rescue_edits(const struct app *app, char report[MESSAGE_SIZE])
{
    const struct document *document = &app->document;
    const struct line_editor *line_editor = &app->dialog.line_editor;
    bool was_typing = app->dialog.accept && line_editor->touched && app->mode == MODE_EDIT;
    if (app->wants_quit || !(document_is_edited(document) || was_typing))
        return;
    char path[PATH_SIZE];
    if (recovery_write(document->path, document_text(document), was_typing ? line_editor->text : "",
                       path))
        format(report, MESSAGE_SIZE, "the unsaved edits are in %s", path);
    else
        format(report, MESSAGE_SIZE, "the unsaved edits are lost: %s", strerror(errno));
}

static const struct app *app_in_use; /* where the handler of a crash can reach it */

/* Here the terminal comes first, since the edits may be what is broken. */
static void rescue_from_crash(void)
{
    char report[MESSAGE_SIZE] = "", line[2 * MESSAGE_SIZE];
    terminal_abandon();
    rescue_edits(app_in_use, report);
    if (*report && format(line, sizeof line, "%s: %s\n", usage.program, report))
        (void)cli_write_all(STDERR_FILENO, line, strlen(line));
}

static bool use_terminal(struct app *app, const struct options *options, bool input_was_level)
{
    struct terminal terminal = {0};
    app_in_use = app;
    signals_on_crash(rescue_from_crash);
    const char *failure = terminal_open(&terminal, input_was_level, options->fps != 0);
    if (failure)
        return complain(usage.program, failure);

    if (!app->document.level)
        picker_open(app);
    bool ran = (!app->document.level || play_new_level(app, NULL)) &&
               loop_run(app, &terminal, options->fps ? options->fps : DEFAULT_FPS);
    char report[MESSAGE_SIZE] = "";
    rescue_edits(app, report);
    app->wants_quit = true; /* so that a crash from here on rescues nothing twice */
    terminal_close(&terminal);
    if (*report)
        complain(usage.program, report);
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
                open_recorder(&app, options.record) &&
                use_terminal(&app, &options, levels == 1 && strcmp(argv[1], "-") == 0);
    app_free(&app);
    if (app.play.timeline.recorder.failure)
        good = complain(options.record, strerror(app.play.timeline.recorder.failure));
    signals_pass_on();
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
