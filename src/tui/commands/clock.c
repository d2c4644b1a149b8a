/* Physics runs at the level's own tick, against the real clock and apart from the frames. */
#include "commands.h"

static const double max_owed = 0.25;  /* real s: beyond this, time slows instead of catching up */
static const double longest_jump = 1; /* real s that a jump may take */
static const double lag_window = 1;   /* real s over which slowness is judged */

enum { SLOWEST_POWER = -6, FASTEST_POWER = 6 };

static void out_of_memory(struct app *app)
{
    app->play.paused = true;
    app_say(app, TONE_BAD, "Paused: %s.", phys2d_status_text(PHYS2D_ERR_MEMORY));
}

static void forget_after(struct app *app, double time)
{
    struct play *play = &app->play;
    steering_release(&play->steering);
    telemetry_rewind(&app->telemetry, time);
    play->owed = 0;
    if (play->goal_time > time)
        play->goal_time = -1;
    app->stale = app->scene_stale = true;
}

bool play_start(struct app *app)
{
    struct play *play = &app->play;
    if (!timeline_start(&play->timeline, app->document.level, document_text(&app->document))) {
        out_of_memory(app);
        return false;
    }
    play->revision = app->document.revision;
    play->examined = NO_BODY;
    play->goal_time = -1;
    play->kept_up = 1;
    play->clock = now();
    app->mouse.drag = DRAG_NONE;
    forget_after(app, -1);
    const phys2d_level *level = play->timeline.level;
    telemetry_observe(&app->telemetry, phys2d_level_world(level), phys2d_level_selected(level));
    return true;
}

bool play_new_level(struct app *app)
{
    if (!play_start(app))
        return false;
    app->mode = MODE_PLAY;
    app->camera = (struct camera){0};
    app->play.speed_power = 0;
    app->notes.trouble[0] = '\0';
    app_say(app, TONE_PLAIN, "%s", phys2d_level_about(app->document.level));
    mention_recovery(app, app->document.path);
    return true;
}

static void look_for_goal(struct app *app, phys2d_id selected)
{
    const phys2d_world *world = app_world(app);
    phys2d_event event = PHYS2D_INIT(phys2d_event);
    for (size_t i = 0; app->play.goal_time < 0 && phys2d_event_get(world, i, &event) == PHYS2D_OK;
         i++)
        if (event.kind == PHYS2D_ENTER && same_body(event.a, selected) &&
            body_of(world, event.b).role == PHYS2D_GOAL) {
            app->play.goal_time = event.time;
            app_say(app, TONE_GOOD, "Goal! %s got there in %.2f s. Press r to try again.",
                    event.a_name, event.time);
        }
}

static bool is_still(const phys2d_level *level)
{
    return phys2d_world_awake(phys2d_level_world(level)) == 0 && phys2d_level_pending(level) == 0;
}

static bool tick(struct app *app)
{
    struct play *play = &app->play;
    const phys2d_world *world = app_world(app);
    phys2d_id selected = app_selected(app);
    char action[MESSAGE_SIZE], name[PHYS2D_MAX_NAME + 1];
    format(name, sizeof name, "%s", selected.bits ? body_of(world, selected).name : "");
    if (steering_action(&play->steering, world, play_steered(app), action) &&
        !play_act(app, action))
        steering_release(&play->steering);
    grab_pull(app);

    bool was_still = is_still(app_level(app));
    if (!timeline_step(&play->timeline)) {
        out_of_memory(app);
        return false;
    }
    telemetry_observe(&app->telemetry, world, selected);
    look_for_goal(app, selected);
    if (selected.bits && !body_of(world, selected).name)
        report_removal(app, name);

    const bool *shown = app->telemetry.shown;
    app->stale = true;
    app->scene_stale |= !was_still || shown[SHOW_TRAILS] || shown[SHOW_FLASHES];
    return true;
}

static void accumulate_time(struct app *app, double elapsed)
{
    struct play *play = &app->play;
    double speed = app_speed(app), allowed = max_owed * speed + 1 / play->timeline.rate;
    play->owed += elapsed * speed;
    play->lost += fmax(0, play->owed - allowed) / speed;
    play->owed = fmin(play->owed, allowed);
    play->watched += elapsed;
    if (play->watched >= lag_window) {
        play->kept_up = 1 - play->lost / play->watched;
        play->watched = play->lost = 0;
    }
}

static void catch_up(struct app *app, double deadline)
{
    if (!timeline_is_behind(&app->play.timeline))
        return;
    if (!timeline_catch_up(&app->play.timeline, deadline))
        out_of_memory(app);
    app->stale = app->scene_stale = true;
    app->play.clock = now();
}

void play_finish_rewind(struct app *app)
{
    catch_up(app, INFINITY);
}

void play_advance(struct app *app, double deadline)
{
    struct play *play = &app->play;
    catch_up(app, deadline);
    double elapsed = now() - play->clock;
    play->clock += elapsed;
    if (!app_is_running(app) || timeline_is_behind(&play->timeline))
        return;

    if (now() > app->notes.until)
        app->notes.passing[0] = '\0';
    accumulate_time(app, elapsed);
    double tick_time = 1 / play->timeline.rate;
    while (play->owed >= tick_time && tick(app)) {
        play->owed -= tick_time;
        if (now() >= deadline)
            break;
    }
}

double play_wake_time(const struct app *app, double next_frame)
{
    const struct play *play = &app->play;
    if (timeline_is_behind(&play->timeline))
        return 0;
    if (!app_is_running(app))
        return INFINITY;
    double wait = (1 / play->timeline.rate - play->owed) / app_speed(app);
    return wait <= 0 ? 0 : fmax(play->clock + wait, next_frame);
}

void toggle_pause(struct app *app)
{
    app->play.paused = !app->play.paused;
    app->play.owed = 0;
}

void step_on(struct app *app)
{
    app->play.paused = true;
    tick(app);
}

static uint64_t ticks_in_a_second(const struct app *app)
{
    return (uint64_t)round(app->play.timeline.rate);
}

/* A heavy level gets less than its second, so that keys still answer. */
void jump_on(struct app *app)
{
    double deadline = now() + longest_jump;
    for (uint64_t i = 0; i < ticks_in_a_second(app) && now() < deadline && tick(app); i++)
        continue;
}

static void go_back(struct app *app, uint64_t ticks)
{
    struct timeline *timeline = &app->play.timeline;
    uint64_t from = timeline->present;
    app->play.paused = true;
    if (!timeline_rewind(timeline, from > ticks ? from - ticks : 0))
        out_of_memory(app);
    else if (timeline->present == from)
        app_say(app, TONE_PLAIN, from ? "Nothing earlier is remembered." : "This is the start.");
    forget_after(app, (double)timeline->present / timeline->rate);
    catch_up(app, now() + 0.01);
}

void step_back(struct app *app)
{
    go_back(app, 1);
}

void jump_back(struct app *app)
{
    go_back(app, ticks_in_a_second(app));
}

static void change_speed(struct app *app, int steps)
{
    struct play *play = &app->play;
    play->speed_power = max_int(SLOWEST_POWER, min_int(play->speed_power + steps, FASTEST_POWER));
    play->owed = play->watched = play->lost = 0;
    play->kept_up = 1;
}

void slow_down(struct app *app)
{
    change_speed(app, -1);
}

void speed_up(struct app *app)
{
    change_speed(app, 1);
}

void restart(struct app *app)
{
    app->notes.passing[0] = '\0';
    play_start(app);
}
