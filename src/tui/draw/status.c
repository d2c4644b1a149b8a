/* The top line: the title, the selected body, what the program is doing, and the time. */
#include "draw.h"

#include "tui/terminal/utf8.h"

#include <string.h>

static const double keeping_up = 0.95; /* of the asked speed; less is reported */

enum { LEAST_TITLE = 12, LONGEST_NAME = 20, GAP = 2, PART_SIZE = 256 };

int length_decimals(const struct app *app)
{
    phys2d_vec size = settings_of(app_world(app)).size;
    return (int)clamp(ceil(2.7 - log10(fmax(size.x, size.y))), 2, 8);
}

int time_decimals(const struct app *app)
{
    return (int)fmax(2, ceil(log10(settings_of(app_world(app)).rate)));
}

double for_showing(double number, int decimals)
{
    return fabs(number) < 0.5 * pow(10, -decimals) ? 0 : number;
}

static int width_of(const char *text)
{
    return utf8_width(text, SIZE_MAX);
}

static void describe_pace(const struct app *app, char text[PART_SIZE])
{
    const struct play *play = &app->play;
    if (timeline_is_behind(&play->timeline))
        append(text, PART_SIZE, "rewinding ");
    else if (!app_is_running(app))
        append(text, PART_SIZE, "paused ");
    if (app_is_running(app) && play->kept_up < keeping_up)
        append(text, PART_SIZE, "slowed to %.*fx ", app_speed(app) * play->kept_up < 10 ? 2 : 0,
               app_speed(app) * fmax(play->kept_up, 0));
    else if (play->speed_power != 0)
        append(text, PART_SIZE, "%s%dx ", play->speed_power < 0 ? "1/" : "",
               1 << most(play->speed_power, -play->speed_power));
}

static void describe_state(const struct app *app, char text[PART_SIZE])
{
    const struct play *play = &app->play;
    if (app->mode == MODE_EDIT) {
        append(text, PART_SIZE, "%s%scrossings=%zu ", app->editor.moves_whole ? "whole " : "",
               app->editor.snaps ? "snap " : "", app->editor.survey.crossings);
        return;
    }
    if (play->goal_time >= 0)
        append(text, PART_SIZE, "goal %.2f s ", play->goal_time);
    append(text, PART_SIZE, "%s%s", play->timeline.tape.rolling ? "rec " : "",
           play->steering.drives ? "drive " : "");
    describe_pace(app, text);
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
    phys2d_vec thrust = steering_thrust(&app->play.steering, app_world(app));
    format(text, PART_SIZE, " v=%.*f %s", length_decimals(app),
           length(motion_of(app_world(app), app_selected(app)).velocity),
           length(thrust) > 0 ? arrow_for(&app->page, thrust) : " ");
}

static const char *title_of(const struct app *app)
{
    const char *title = phys2d_level_title(app_level(app));
    return *title ? title : file_name(app->document.path);
}

/* When room is short, the title is cut first; then the speed, the state and the body go. */
static void draw_level_status(struct app *app, int columns)
{
    char place[PART_SIZE] = "", speed[PART_SIZE] = "", state[PART_SIZE] = "", time[PART_SIZE];
    const char *name = body_of(app_world(app), app_selected(app)).name, *title = title_of(app);
    const char *mark = document_is_edited(&app->document) ? "*" : "";
    if (name)
        describe_place(app, place);
    if (name && app->mode == MODE_PLAY)
        describe_speed(app, speed);
    describe_state(app, state);
    double seconds =
        app->mode == MODE_EDIT ? 0 : (double)app->play.timeline.present / app->play.timeline.rate;
    format(time, sizeof time, "t=%.*f", time_decimals(app), seconds);

    int name_width = name ? least(width_of(name), LONGEST_NAME) : 0;
    int room = columns - 2 - width_of(time) - width_of(state) - GAP - name_width - width_of(place) -
               width_of(speed) - width_of(mark) - 1;
    char *const optional[] = {speed, state, place};
    for (size_t i = 0; i < COUNT(optional); i++)
        if (room < (i == 0 ? least(LEAST_TITLE, width_of(title)) : 0)) {
            room += width_of(optional[i]);
            optional[i][0] = '\0';
        }

    struct page *page = &app->page;
    unsigned bold = PHYS2D_REVERSE | PHYS2D_BOLD;
    int at = 1 + page_write(page, 1, 0, room, title, bold);
    at += page_write(page, at, 0, columns, mark, bold) + GAP;
    at += page_write(page, at, 0, name_width + least(room, 0), name ? name : "", PHYS2D_REVERSE);
    at += page_write(page, at, 0, columns, place, PHYS2D_REVERSE);
    page_write(page, at, 0, columns, speed, PHYS2D_REVERSE);
    at = most(0, columns - 1 - width_of(time) - width_of(state));
    at += page_write(page, at, 0, columns, state, bold);
    page_write(page, at, 0, columns, time, PHYS2D_REVERSE);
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
