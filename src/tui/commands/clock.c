/* Physics runs at the level's own tick, against the real clock and apart from the frames. */
#include "commands.h"

#include "cli/fall_backs.h"
#include "tui/document/counters.h"

#include <time.h>

static const double max_owed = 0.25; /* real s: beyond this, time slows instead of catching up */
static const double lag_window = 1;  /* real s over which slowness is judged */

/* Seconds that a key may wait for the steps before it. They are processor time, so that a busy
 * machine does not change the order in which keys take effect. */
static const double key_wait = 0.15;
static const double wait_slice = 0.02; /* real s between looks at that time */

enum { SLOWEST_POWER = -6, FASTEST_POWER = 6 };

static void out_of_memory(struct app *app)
{
    app->play.paused = true;
    app->play.steps_owed = 0;
    app_say(app, TONE_BAD, "Paused: %s.", phys2d_status_text(PHYS2D_ERR_MEMORY));
}

static void forget_after(struct app *app, double time)
{
    struct play *play = &app->play;
    steering_release(&play->steering);
    telemetry_rewind(&app->telemetry, time);
    plots_rewind(&app->plots, time);
    play->owed = 0;
    play->steps_owed = 0;
    play->banner_closed = false;
    level_keys_rewind(&play->level_keys, &play->timeline);
    hear_level(app, false);
    play->fall_backs = cli_fall_backs(phys2d_level_world(play->timeline.level));
    app->stale = app->scene_stale = true;
}

static bool start_timeline(struct app *app)
{
    const struct document *document = &app->document;
    phys2d_level *carried = NULL;
    phys2d_text text = {0};
    bool started = carry_counters(document, app->play.earlier, &carried, &text) &&
                   timeline_start(&app->play.timeline, carried ? carried : document->level,
                                  carried ? text : document_text(document));
    phys2d_level_destroy(carried);
    phys2d_text_free(&text);
    return started;
}

bool play_start(struct app *app)
{
    struct play *play = &app->play;
    if (!start_timeline(app)) {
        out_of_memory(app);
        return false;
    }
    play->revision = app->document.revision;
    camera_obey(&app->camera, app->document.level);
    play->examined = NO_BODY;
    play->choice[0] = '\0';
    play->kept_up = 1;
    play->clock = now();
    app->mouse.drag = DRAG_NONE;
    forget_after(app, -1);
    const phys2d_level *level = play->timeline.level;
    telemetry_observe(&app->telemetry, phys2d_level_world(level), phys2d_level_selected(level));
    plots_load(&app->plots, level);
    plots_observe(&app->plots, level, phys2d_level_selected(level));
    return true;
}

/* A level that was read from the present take follows that take to its new name. Otherwise the next
 * take would count as a change of its file, and each reload would begin another. */
bool play_new_level(struct app *app, phys2d_level *earlier)
{
    const struct recorder *recorder = &app->play.timeline.recorder;
    bool is_take = app->document.has_file && recorder_owns(recorder, app->document.path);
    phys2d_level_destroy(app->play.earlier);
    app->play.earlier = earlier;
    app->camera = (struct camera){0};
    if (!play_start(app))
        return false;
    if (is_take && *recorder->kept)
        format(app->document.path, PATH_SIZE, "%s", recorder->kept);
    app->mode = MODE_PLAY;
    app->play.shot = shot_begin(app_world(app));
    app->play.speed_power = 0;
    app->notes.trouble[0] = '\0';
    app->notes.passing[0] = '\0';
    app->notes.about_time_left = reading_time(phys2d_level_about(app->document.level));
    mention_recovery(app, app->document.path);
    return true;
}

static bool is_still(const phys2d_level *level)
{
    return phys2d_world_awake(phys2d_level_world(level)) == 0 && phys2d_level_pending(level) == 0;
}

/* A kind that is taken in the same tick as another is told after it, in the same note. */
static void tell_fall_backs(struct app *app)
{
    char text[CLI_FALL_BACK_SIZE], all[MESSAGE_SIZE] = "";
    while (cli_next_fall_back(app_world(app), &app->play.fall_backs, text))
        append(all, sizeof all, "%s%s", *all ? " " : "", text);
    if (*all)
        app_say(app, TONE_PLAIN, "%s", all);
}

static bool tick(struct app *app)
{
    struct play *play = &app->play;
    const phys2d_world *world = app_world(app);
    phys2d_id selected = app_selected(app);
    char action[MESSAGE_SIZE], name[PHYS2D_MAX_NAME + 1];
    format(name, sizeof name, "%s", selected.bits ? body_of(world, selected).name : "");
    if (steering_action(&play->steering, app_level(app), play_steered(app), action) &&
        !play_act(app, action))
        steering_release(&play->steering);
    send_level_keys(app);
    grab_pull(app);

    const char *player = body_of(world, phys2d_level_selected(app_level(app))).name;
    if (player && outcome_of(app_level(app)).result == PHYS2D_UNDECIDED)
        format(play->scorer, sizeof play->scorer, "%s", player);
    bool was_still = is_still(app_level(app));
    plots_prepare(play->timeline.level);
    if (!timeline_step(&play->timeline)) {
        out_of_memory(app);
        return false;
    }
    telemetry_observe(&app->telemetry, world, selected);
    plots_observe(&app->plots, app_level(app), selected);
    tell_fall_backs(app);
    if (selected.bits && !body_of(world, selected).name && !app_shows_banner(app))
        report_removal(app, name);
    hear_level(app, true);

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
        app->stale = true;
    }
}

static bool is_jumping(const struct app *app)
{
    return app->play.steps_owed > 0 && !app_has_dialog(app);
}

/* Whether keys have asked for stepping that is not done yet. */
static bool has_backlog(const struct app *app)
{
    return app->mode == MODE_PLAY && (is_jumping(app) || timeline_is_behind(&app->play.timeline));
}

static bool has_work(const struct app *app)
{
    return has_backlog(app) ||
           (app_is_running(app) && app->play.owed >= 1 / app->play.timeline.rate);
}

static bool replay(struct app *app)
{
    plots_prepare(app->play.timeline.level);
    if (!timeline_step(&app->play.timeline)) {
        out_of_memory(app);
        return false;
    }
    app->stale = app->scene_stale = true; /* a frame may have been drawn during the tick */
    hear_level(app, false);
    app->play.fall_backs = cli_fall_backs(phys2d_level_world(app->play.timeline.level));
    return true;
}

static bool tick_and_count(struct app *app)
{
    struct play *play = &app->play;
    if (!tick(app))
        return false;
    if (play->steps_owed > 0)
        play->steps_owed--;
    else
        play->owed = fmax(0, play->owed - 1 / play->timeline.rate);
    return true;
}

/* This runs on the stepper's thread, so keys may be handled in the middle of any tick. */
static void step_slice(void *context)
{
    struct app *app = context;
    bool good;
    do
        good = timeline_is_behind(&app->play.timeline) ? replay(app) : tick_and_count(app);
    while (good && has_work(app) && now() < app->play.slice_end);
}

static void run_slice(struct app *app, double deadline)
{
    app->play.slice_end = deadline;
    if (!app_is_running(app) && !is_jumping(app))
        timeline_stay(&app->play.timeline);
    if (has_work(app))
        timeline_run(&app->play.timeline, step_slice, app);
    app->play.is_lagging &= has_backlog(app);
}

void play_finish_stepping(struct app *app)
{
    for (clock_t start = clock(); has_backlog(app) && !app->play.is_lagging;) {
        app->play.is_lagging = (double)(clock() - start) > key_wait * CLOCKS_PER_SEC;
        run_slice(app, now() + wait_slice);
    }
}

/* The picture grows when the `about` goes, which must not happen under a dragging pointer. */
static void age_notes(struct app *app, double elapsed)
{
    struct notes *notes = &app->notes;
    if (now() > notes->until)
        notes->passing[0] = '\0';
    if (notes->about_time_left > 0 && app->mouse.drag == DRAG_NONE) {
        notes->about_time_left -= elapsed;
        app->scene_stale |= notes->about_time_left <= 0;
    }
}

void play_advance(struct app *app, double deadline)
{
    struct play *play = &app->play;
    double elapsed = now() - play->clock;
    play->clock += elapsed;
    if (app_is_running(app)) {
        age_notes(app, elapsed);
        accumulate_time(app, elapsed);
    }
    run_slice(app, deadline);
}

double play_wake_time(const struct app *app, double next_frame)
{
    const struct play *play = &app->play;
    if (has_work(app))
        return 0;
    if (!app_is_running(app))
        return INFINITY;
    return fmax(play->clock + (1 / play->timeline.rate - play->owed) / app_speed(app), next_frame);
}

/* Space also stops a jump that is taking long. */
void toggle_pause(struct app *app)
{
    app->play.paused = !app->play.paused || app->play.steps_owed > 0;
    app->play.owed = 0;
    app->play.steps_owed = 0;
}

static void go_on(struct app *app, uint64_t ticks)
{
    app->play.steps_owed += ticks * (uint64_t)app->event.count;
    play_finish_stepping(app);
}

void step_on(struct app *app)
{
    app->play.paused = true;
    go_on(app, 1);
}

static uint64_t ticks_in_a_second(const struct app *app)
{
    return (uint64_t)round(app->play.timeline.rate);
}

void jump_on(struct app *app)
{
    go_on(app, ticks_in_a_second(app));
}

static void go_back(struct app *app, uint64_t ticks)
{
    struct timeline *timeline = &app->play.timeline;
    uint64_t from = timeline->present;
    ticks *= (uint64_t)app->event.count;
    app->play.paused = true;
    if (!timeline_rewind(timeline, from > ticks ? from - ticks : 0))
        out_of_memory(app);
    else if (from - timeline->present < ticks)
        app_say(app, TONE_PLAIN,
                timeline->present ? "Nothing earlier is remembered." : "This is the start.");
    forget_after(app, app_time(app));
    run_slice(app, now() + wait_slice);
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

/* The body that the player chose stays selected, unless it came later than the start. */
void restart(struct app *app)
{
    struct play *play = &app->play;
    struct problem problem;
    char choice[MESSAGE_SIZE];
    phys2d_id examined = play->examined;
    format(choice, sizeof choice, "%s", play->choice);
    app->notes.passing[0] = '\0';
    if (!play_start(app))
        return;
    play->examined = examined;
    if (*choice && timeline_act(&play->timeline, choice, &problem))
        format(play->choice, sizeof play->choice, "%s", choice);
}
