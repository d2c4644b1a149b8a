/* What a level's rules ask of the player: its keys, shots, messages and the level that follows. */
#include "commands.h"

#include "cli/levels.h"
#include "keys.h"

#include <string.h>

static void note_key(struct app *app)
{
    app->notes.about_time_left = 0;
    if (app->play.paused)
        app_say(app, TONE_PLAIN, "Paused: the key waits for Space, or a step.");
}

void press_level_key(struct app *app)
{
    char name[KEY_NAME_SIZE];
    note_key(app);
    int own = level_key_for(app_level(app), app->event.key);
    if (level_key_name(own ? own : app->event.key, name))
        level_keys_press(&app->play.level_keys, name, app->event.key_code, now());
}

void aim(struct app *app)
{
    app->notes.about_time_left = 0;
    shot_adjust(&app->play.shot, key_direction(app->event.key), now());
}

void release_keys(struct app *app, int key_code)
{
    held_keys_release(&app->play.steering.keys, key_code);
    level_keys_release(&app->play.level_keys, key_code);
}

void send_level_keys(struct app *app)
{
    struct play *play = &app->play;
    char action[KEY_ACTION_SIZE], strike[MESSAGE_SIZE];
    if (!level_keys_action(&play->level_keys, now(), play->timeline.present,
                           play->timeline.rate * app_speed(app), action))
        return;
    if (strcmp(action, "press enter") == 0 && app_is_aiming(app)) {
        phys2d_id id = phys2d_level_selected(app_level(app));
        double wait = shot_wait(&play->timeline, id);
        if (wait > 0) {
            level_keys_withdraw(&play->level_keys, "enter");
            app_say(app, TONE_PLAIN, "Wait until %s has stopped, or %.0f s more.",
                    body_of(app_world(app), id).name, ceil(wait));
            return;
        }
        if (shot_action(&play->shot, app_world(app), id, strike))
            play_act(app, strike);
    }
    play_act(app, action);
}

void hear_level(struct app *app, bool aloud)
{
    phys2d_message message = PHYS2D_INIT(phys2d_message);
    (void)phys2d_level_message(app->play.timeline.level, &message);
    if (aloud && message.count != app->play.messages_heard)
        app_say(app, TONE_PLAIN, "%s", message.text);
    app->play.messages_heard = message.count;
}

void close_banner(struct app *app)
{
    app->play.banner_closed = true;
}

static void open_next(struct app *app)
{
    const char *name = phys2d_level_next(app_level(app));
    char path[CLI_PATH_SIZE];
    struct problem problem;
    phys2d_level *won = NULL;
    if (!cli_find_next(app->program, app->document.path, name, path)) {
        app_say(app, TONE_BAD,
                "The next level, %s, is neither in this one's folder nor a shipped one.", name);
    } else if (phys2d_level_copy(app_level(app), &won) != PHYS2D_OK) {
        app_say(app, TONE_BAD, "Not opened: %s.", phys2d_status_text(PHYS2D_ERR_MEMORY));
    } else if (!document_open(&app->document, path, &problem)) {
        char text[MESSAGE_SIZE];
        problem_describe(&problem, path, text);
        app_say(app, TONE_BAD, "Not opened: %s", text);
        phys2d_level_destroy(won);
    } else {
        app->editor.picked = NULL;
        play_new_level(app, won);
    }
}

void go_to_next(struct app *app)
{
    unless_edits_are_lost(app, "Open the next level", open_next);
}
