/* A prompt stays open, with all that was typed, until its line is accepted or given up. */
#include "commands.h"

#include <stdarg.h>
#include <string.h>

void prompt_open(struct app *app, const char *label, const char *guide, const char *text,
                 prompt_action *accept)
{
    struct dialog *dialog = &app->dialog;
    dialog->label = label;
    dialog->guide = guide;
    dialog->accept = accept;
    dialog->complaint[0] = '\0';
    typing_begin(&dialog->typing, text);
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
    typing_end(&app->dialog.typing);
    app->dialog.accept = NULL;
    app->dialog.after_save = NULL;
}

void prompt_accept(struct app *app)
{
    struct dialog *dialog = &app->dialog;
    char text[LINE_SIZE];
    format(text, sizeof text, "%s", dialog->typing.text + strspn(dialog->typing.text, " "));
    for (size_t size = strlen(text); size > 0 && text[size - 1] == ' '; size--)
        text[size - 1] = '\0';
    dialog->complaint[0] = '\0';
    if (!dialog->accept(app, text))
        return;
    command *next = dialog->after_save;
    prompt_cancel(app);
    if (next)
        next(app);
}

void prompt_type(struct app *app)
{
    if (!typing_insert(&app->dialog.typing, (uint32_t)app->event.key))
        prompt_refuse(app, "The line is full. A longer one can be written in the level's file.");
}

void prompt_move(struct app *app)
{
    struct typing *typing = &app->dialog.typing;
    int key = app->event.key;
    if (key == INPUT_LEFT || key == INPUT_RIGHT)
        typing->cursor = key == INPUT_LEFT ? typing_previous(typing) : typing_next(typing);
    else
        typing->cursor = key == INPUT_HOME || key == CONTROL('A') ? 0 : strlen(typing->text);
}

void prompt_erase(struct app *app)
{
    struct typing *typing = &app->dialog.typing;
    switch (app->event.key) {
    case CONTROL('U'):
        typing_end(typing);
        typing_begin(typing, "");
        break;
    case CONTROL('K'):
        typing_erase(typing, typing->cursor, strlen(typing->text));
        break;
    case CONTROL('W'):
        typing_erase(typing, typing_previous_word(typing), typing->cursor);
        break;
    case INPUT_BACKSPACE:
        typing_erase(typing, typing_previous(typing), typing->cursor);
        break;
    default:
        typing_erase(typing, typing->cursor, typing_next(typing));
    }
}

void prompt_recall(struct app *app)
{
    typing_recall(&app->dialog.typing, app->event.key == INPUT_UP ? 1 : -1);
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
