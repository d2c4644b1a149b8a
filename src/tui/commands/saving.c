/* Saving, reloading and leaving, none of which may lose what someone typed. */
#include "commands.h"

#include "cli/levels.h"
#include "tui/document/recovery.h"
#include "tui/document/replace.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void accept_replacement(struct app *app)
{
    app->dialog.may_replace = true;
    prompt_accept(app);
    app->dialog.may_replace = false;
}

/* The list of levels would not show a new file of that name. */
static bool lacks_suffix(const char *path)
{
    return *file_name(path) && !strchr(file_name(path), '.') && !file_exists(path);
}

/* Stores the path that was typed. False if there is none, or a question about it comes first. */
static bool resolve_path(struct app *app, const char *typed, const char *own, char path[PATH_SIZE])
{
    const char *home = getenv("HOME");
    bool from_home = home && strncmp(typed, "~/", 2) == 0;
    if (!*typed)
        return prompt_refuse(app, "Type the name of a file, or press Esc.");
    if (!format(path, PATH_SIZE, "%s%s", from_home ? home : "", typed + from_home) ||
        (lacks_suffix(path) && !(own && strcmp(path, own) == 0) &&
         !append(path, PATH_SIZE, ".txt")))
        return prompt_refuse(app, "Not saved: %s.", strerror(ENAMETOOLONG));
    if (recorder_owns(&app->play.timeline.recorder, path))
        return prompt_refuse(app, "Not saved: %s is the recording. Try another name.", path);
    bool replaces = !same_stamp(file_stamp(path), (struct stamp){0});
    if (!replaces || app->dialog.may_replace || (own && same_file(path, own)))
        return true;
    ask(app, accept_replacement, "%s exists. Replace it?", path);
    return false;
}

static bool refuse_save(struct app *app, const char *path)
{
    return prompt_refuse(app, "Not saved: %s: %s. Nothing is lost: try another name or folder.",
                         path, strerror(errno));
}

/* True for the path that a shipped level's name leads to, and not for another to the same file. */
static bool is_shipped(const struct app *app)
{
    char path[CLI_PATH_SIZE];
    return cli_level_folder(app->program, path) &&
           append(path, sizeof path, "/%s", file_name(app->document.path)) &&
           strcmp(path, app->document.path) == 0;
}

static bool write_level(struct app *app, const char *typed)
{
    struct document *document = &app->document;
    char path[PATH_SIZE], kept[PATH_SIZE];
    const bool was_shipped = is_shipped(app), is_own = document->has_file && !was_shipped;
    if (!resolve_path(app, typed, is_own ? document->path : NULL, path))
        return false;
    if (!document_save(document, path, kept))
        return refuse_save(app, path);
    app->notes.trouble[0] = '\0';
    if (*kept)
        app_say(app, TONE_GOOD, "Saved %s. What had changed on disk is kept as %s.", path,
                file_name(kept));
    else if (was_shipped)
        app_say(app, TONE_GOOD,
                "Saved %s. Open it by that file name: the shipped level is unchanged.", path);
    else
        app_say(app, TONE_GOOD, "Saved %s.", path);
    return true;
}

void save_level(struct app *app)
{
    const char *path = app->document.path;
    prompt_open(app, "Save as", "The level as edited, from its start.",
                is_shipped(app) ? file_name(path) : path, write_level);
}

static bool write_moment(struct app *app, const char *typed)
{
    char path[PATH_SIZE];
    if (!resolve_path(app, typed, NULL, path))
        return false;
    if (app->mode == MODE_PLAY && timeline_is_behind(&app->play.timeline))
        return prompt_refuse(app, "%s", timeline_busy_message);
    phys2d_text text = {0};
    struct problem problem;
    problem_clear(&problem);
    if (phys2d_level_write(app_level(app), &text, problem_record, &problem) != PHYS2D_OK)
        return prompt_refuse(app, "Not saved: %s", problem.message);
    bool saved = file_save(path, text) || refuse_save(app, path);
    phys2d_text_free(&text);
    if (saved)
        app_say(app, TONE_GOOD, "Saved this moment as %s.", path);
    return saved;
}

void save_moment(struct app *app)
{
    const char *name = file_name(app->document.path), *suffix = strrchr(name, '.');
    int stem =
        (int)(suffix && strcasecmp(suffix, ".txt") == 0 ? suffix - name : (long)strlen(name));
    double time = app_time(app);
    char path[PATH_SIZE];
    format(path, sizeof path, "%.*s-%.2fs.txt", stem, name, time);
    for (int number = 2; file_exists(path); number++)
        format(path, sizeof path, "%.*s-%.2fs-%d.txt", stem, name, time, number);
    prompt_open(app, "Save as", "This moment, as a new level that starts here.", path,
                write_moment);
}

static void use_reloaded(struct app *app, const char *remark)
{
    app->notes.trouble[0] = '\0';
    app->scene_stale = true;
    app_say(app, TONE_GOOD, "Loaded %s again.%s", file_name(app->document.path), remark);
    if (app->mode == MODE_PLAY)
        play_start(app);
    else
        editor_refresh(app, 0, 0);
}

void reload(struct app *app)
{
    struct problem problem;
    bool edited = document_is_edited(&app->document);
    if (!app->document.has_file)
        app_say(app, TONE_PLAIN, "This level has no file yet. Press w to save it.");
    else if (document_reload(&app->document, &problem))
        use_reloaded(app, edited ? " In the editor, u brings back your edits." : "");
    else
        problem_describe(&problem, app->document.path, app->notes.trouble);
}

/* Not in the middle of a prompt or a drag, which hold on to a line of the text. */
void watch_file(struct app *app)
{
    if (app->mode == MODE_PICK || app_has_dialog(app) ||
        (app->mode == MODE_EDIT && app->mouse.drag != DRAG_NONE))
        return;
    struct problem problem;
    enum disk_change news = document_watch(&app->document, &problem);
    if (news == DISK_AS_SAVED)
        app->notes.trouble[0] = '\0';
    if (news == DISK_LOADED)
        use_reloaded(app, "");
    if (news == DISK_BAD)
        problem_describe(&problem, app->document.path, app->notes.trouble);
    if (news == DISK_CONFLICT)
        format(app->notes.trouble, MESSAGE_SIZE,
               "%s changed on disk. Your edits are kept: w saves them, R loads the file.",
               file_name(app->document.path));
    if (news == DISK_BAD || news == DISK_CONFLICT)
        app->notes.passing[0] = '\0';
    app->stale |= news != DISK_QUIET;
}

void mention_recovery(struct app *app, const char *level_path)
{
    char path[PATH_SIZE];
    if (recovery_find(level_path, path))
        app_say(app, TONE_BAD, "Unsaved edits are in %s: open it, or delete it.", path);
}

void unless_edits_are_lost(struct app *app, const char *doing, command *go_on)
{
    if (!document_is_edited(&app->document)) {
        go_on(app);
        return;
    }
    ask(app, go_on, "%s has unsaved edits. %s, and lose them?", file_name(app->document.path),
        doing);
    app->dialog.may_save = true;
}

void save_first(struct app *app)
{
    app->dialog.after_save = app->dialog.on_yes;
    answer_no(app);
    save_level(app);
}

static void quit_now(struct app *app)
{
    app->wants_quit = true;
}

void quit(struct app *app)
{
    unless_edits_are_lost(app, "Quit", quit_now);
}
