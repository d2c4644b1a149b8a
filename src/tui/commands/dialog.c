/* A prompt stays open, with all that was typed, until its line is accepted or given up. */
#include "commands.h"

#include <stdarg.h>
#include <string.h>

void prompt_open(struct app *app, const char *label, const char *guide, const char *text,
                 prompt_action *accept)
{
    struct dialog *dialog = &app->dialog;
    dialog->label = label;
    format(dialog->guide, sizeof dialog->guide, "%s", guide);
    dialog->accept = accept;
    dialog->takes_lines = false;
    dialog->complaint[0] = '\0';
    line_editor_begin(&dialog->line_editor, text);
}

bool prompt_refuse(struct app *app, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    (void)vsnprintf(app->dialog.complaint, MESSAGE_SIZE, pattern, values);
    va_end(values);
    return false;
}

void prompt_cancel(struct app *app)
{
    line_editor_end(&app->dialog.line_editor);
    app->dialog.accept = NULL;
    app->dialog.after_save = NULL;
}

void prompt_accept(struct app *app)
{
    struct dialog *dialog = &app->dialog;
    char text[LINE_SIZE];
    format(text, sizeof text, "%s",
           dialog->line_editor.text + strspn(dialog->line_editor.text, " \n"));
    for (size_t size = strlen(text); size > 0 && strchr(" \n", text[size - 1]); size--)
        text[size - 1] = '\0';
    dialog->complaint[0] = '\0';
    if (!dialog->accept(app, text))
        return;
    command *next = dialog->after_save;
    prompt_cancel(app);
    if (next)
        next(app);
}

static void join_lines(struct dialog *dialog)
{
    for (char *at = dialog->line_editor.text; !dialog->takes_lines && (at = strchr(at, '\n'));)
        *at = ' ';
}

void prompt_type(struct app *app)
{
    if (!line_editor_insert(&app->dialog.line_editor, (uint32_t)app->event.key))
        prompt_refuse(app, "The line is full. A longer one can be written in the level's file.");
    join_lines(&app->dialog);
}

void prompt_move(struct app *app)
{
    struct line_editor *line_editor = &app->dialog.line_editor;
    int key = app->event.key;
    if (key == INPUT_LEFT || key == INPUT_RIGHT)
        line_editor->cursor =
            key == INPUT_LEFT ? line_editor_previous(line_editor) : line_editor_next(line_editor);
    else
        line_editor->cursor =
            key == INPUT_HOME || key == CONTROL('A') ? 0 : strlen(line_editor->text);
}

void prompt_erase(struct app *app)
{
    struct line_editor *line_editor = &app->dialog.line_editor;
    switch (app->event.key) {
    case CONTROL('U'):
        line_editor_end(line_editor);
        line_editor_begin(line_editor, "");
        break;
    case CONTROL('K'):
        line_editor_erase(line_editor, line_editor->cursor, strlen(line_editor->text));
        break;
    case CONTROL('W'):
        line_editor_erase(line_editor, line_editor_previous_word(line_editor), line_editor->cursor);
        break;
    case INPUT_BACKSPACE:
        line_editor_erase(line_editor, line_editor_previous(line_editor), line_editor->cursor);
        break;
    default:
        line_editor_erase(line_editor, line_editor->cursor, line_editor_next(line_editor));
    }
}

void prompt_recall(struct app *app)
{
    line_editor_recall(&app->dialog.line_editor, app->event.key == INPUT_UP ? 1 : -1);
    join_lines(&app->dialog);
}

void refuse_paste(struct app *app)
{
    app_say(app, TONE_PLAIN, "Pasted text is taken only at a prompt, or in the editor.");
}

void ask(struct app *app, command *on_yes, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    (void)vsnprintf(app->dialog.question, MESSAGE_SIZE, pattern, values);
    va_end(values);
    app->dialog.on_yes = on_yes;
    app->dialog.may_save = false;
}

void answer_no(struct app *app)
{
    app->dialog.on_yes = NULL;
}

void answer_yes(struct app *app)
{
    command *go_on = app->dialog.on_yes;
    answer_no(app);
    go_on(app);
}
