/* The top line: the title, the selected body, what the program is doing, and the time. */
#include "draw.h"

#include "tui/terminal/text_width.h"

static const double keeping_up = 0.95; /* of the asked speed; less is reported */

enum { MIN_TITLE = 12, LONGEST_NAME = 20, GAP = 2, PART_SIZE = 256 };

int length_decimals(const struct app *app)
{
    phys2d_vec size = settings_of(app_world(app)).size;
    return (int)clamp(ceil(2.7 - log10(fmax(size.x, size.y))), 2, 8);
}

static int time_decimals(const struct app *app)
{
    return (int)fmax(2, ceil(log10(settings_of(app_world(app)).rate)));
}

double for_showing(double number, int decimals)
{
    return fabs(number) < 0.5 * pow(10, -decimals) ? 0 : number;
}

static int width_of(const char *text)
{
    return text_width(text, SIZE_MAX);
}

static void describe_time_rate(const struct app *app, char text[PART_SIZE])
{
    const struct play *play = &app->play;
    if (play->steps_owed > 0)
        append(text, PART_SIZE, "stepping ");
    else if (timeline_is_behind(&play->timeline) && !app_is_running(app))
        append(text, PART_SIZE, "rewinding ");
    else if (!app_is_running(app))
        append(text, PART_SIZE, "paused ");
    if (app_is_running(app) && play->kept_up < keeping_up)
        append(text, PART_SIZE, "slowed to %.*fx ", app_speed(app) * play->kept_up < 10 ? 2 : 0,
               app_speed(app) * fmax(play->kept_up, 0));
    else if (play->speed_power != 0)
        append(text, PART_SIZE, "%s%dx ", play->speed_power < 0 ? "1/" : "",
               1 << max_int(play->speed_power, -play->speed_power));
}

static void describe_state(const struct app *app, char text[PART_SIZE])
{
    const struct play *play = &app->play;
    if (app->mode == MODE_EDIT) {
        append(text, PART_SIZE, "%s%scrossings=%zu ", app->editor.moves_whole ? "whole " : "",
               app->editor.snaps ? "snap " : "", app->editor.handle_set.crossings);
        return;
    }
    phys2d_outcome outcome = outcome_of(app_level(app));
    const char *result = outcome.goal.bits ? "goal" : outcome.result == PHYS2D_WON ? "won" : "lost";
    if (outcome.result != PHYS2D_UNDECIDED)
        append(text, PART_SIZE, "%s %.2f s ", result, outcome.time);
    if (play->fall_backs)
        append(text, PART_SIZE, "fall-back ");
    const struct recorder *recorder = &play->timeline.recorder;
    if (recorder->is_open || recorder->failure)
        append(text, PART_SIZE, recorder->is_open ? "rec " : "rec failed ");
    if (phys2d_level_selected(app_level(app)).bits &&
        phys2d_level_control(app_level(app)) != PHYS2D_BY_NONE)
        append(text, PART_SIZE, "%s ", control_name(phys2d_level_control(app_level(app))));
    if (app_is_aiming(app))
        append(text, PART_SIZE, "%d%s %d%% ", play->shot.angle, page_glyph(&app->page, "°", "deg"),
               play->shot.power);
    describe_time_rate(app, text);
}

static void describe_place(const struct app *app, char text[PART_SIZE])
{
    int decimals = length_decimals(app);
    bool picked = app->mode == MODE_EDIT && app->editor.picked;
    phys2d_vec at =
        picked ? app->editor.picked->at : motion_of(app_world(app), app_selected(app)).position;
    format(text, PART_SIZE, " x=%.*f y=%.*f", decimals, for_showing(at.x, decimals), decimals,
           for_showing(at.y, decimals));
}

static void describe_speed(const struct app *app, char text[PART_SIZE])
{
    phys2d_vec thrust = held_keys_direction(&app->play.steering.keys, app->play.timeline.present);
    format(text, PART_SIZE, " v=%.*f %s", length_decimals(app),
           length(motion_of(app_world(app), app_selected(app)).velocity),
           length(thrust) > 0 ? arrow_for(&app->page, thrust) : " ");
}

struct status {
    const char *title, *mark, *name;
    char place[PART_SIZE], speed[PART_SIZE], counters[PART_SIZE], state[PART_SIZE], time[PART_SIZE];
};

static void describe(const struct app *app, struct status *status)
{
    const char *title = phys2d_level_title(app_level(app));
    const char *name = body_of(app_world(app), app_selected(app)).name;
    *status = (struct status){
        .title = *title ? title : file_name(app->document.path),
        .mark = document_is_edited(&app->document) ? "*" : "",
        .name = name ? name : "",
    };
    if (name)
        describe_place(app, status->place);
    if (name && app->mode == MODE_PLAY)
        describe_speed(app, status->speed);
    if (app->mode == MODE_PLAY)
        describe_counters(app_level(app), status->counters, PART_SIZE);
    describe_state(app, status->state);
    format(status->time, PART_SIZE, "t=%.*f", time_decimals(app), app_time(app));
}

static int name_width(const struct status *status)
{
    return min_int(width_of(status->name), LONGEST_NAME);
}

/* The columns left for the title. The sum allows for both margins and the gaps. */
static int title_room(const struct status *status, int columns)
{
    return columns - 3 - GAP - width_of(status->mark) - name_width(status) -
           width_of(status->place) - width_of(status->speed) - width_of(status->counters) -
           width_of(status->state) - width_of(status->time);
}

/* The title is cut first; then the speed, the state and the position go. A game needs its
 * counters and state more than the position. */
static void shorten(struct status *status, int columns)
{
    if (title_room(status, columns) < min_int(MIN_TITLE, width_of(status->title)))
        status->speed[0] = '\0';
    if (*status->counters &&
        title_room(status, columns) < min_int(MIN_TITLE, width_of(status->title)))
        status->place[0] = '\0';
    if (title_room(status, columns) < 0)
        status->state[0] = '\0';
    if (title_room(status, columns) < 0)
        status->place[0] = '\0';
}

static void draw_level_status(struct app *app, int columns)
{
    struct status status;
    describe(app, &status);
    shorten(&status, columns);

    struct page *page = &app->page;
    unsigned plain = PHYS2D_REVERSE, bold = PHYS2D_REVERSE | PHYS2D_BOLD;
    int room = title_room(&status, columns);
    int at = 1 + page_write(page, 1, 0, room, status.title, bold);
    at += page_write(page, at, 0, columns, status.mark, bold) + GAP;
    at += page_write(page, at, 0, name_width(&status) + min_int(room, 0), status.name, plain);
    at += page_write(page, at, 0, columns, status.place, plain);
    page_write(page, at, 0, columns, status.speed, plain);
    int end = columns - 1 - width_of(status.time) - width_of(status.state);
    at = max_int(0, end - width_of(status.counters));
    at += page_write(page, at, 0, end - at, status.counters, bold);
    at += page_write(page, at, 0, columns, status.state, bold);
    page_write(page, at, 0, columns, status.time, plain);
}

void draw_status(struct app *app, struct box box)
{
    page_fill(&app->page, box, " ", PHYS2D_REVERSE);
    if (app->mode != MODE_PICK)
        draw_level_status(app, box.columns);
    else
        page_write(&app->page, 1, box.top, box.columns - 1, "phys2d: choose a level",
                   PHYS2D_REVERSE | PHYS2D_BOLD);
}
