/* The editor's commands that add, change and remove statements. */
#include "commands.h"

#include "tui/document/edits.h"
#include "tui/document/names.h"
#include "tui/document/statements.h"

static const double segment_fraction = 0.25; /* a new segment's length, of the view's width */
static const double ball_spacing = 6;        /* radii between balls that are added in a row */

enum { MAX_TRIES = 16 };

static const char ball_guide[] = "Add or change options: velocity=2,0 mass=1 radius=0.5 bounce=1 "
                                 "friction=0 spin=0 name=cue color=red fixed";
static const char outline_guide[] = "Add or change options: bounce=1 friction=1 radius=0.1 mass=1 "
                                    "spin=1 pivot=X,Y name=ramp color=red sensor sink goal";
static const char link_guide[] = "Add or change options: length=2 stiffness=100 damping=1 "
                                 "strength=50 radius=0.05 ghost";
static const char group_guide[] = "Add or change options, as phys2d-level(5) lists them.";
static const char world_guide[] = "Width, height and options: gravity=0,-9.81 floor=0.5 drag=0 "
                                  "bounce=1 friction=1 walls=off rate=60";

static void pick_newest(struct app *app, size_t bodies_before, size_t point)
{
    const phys2d_world *world = app_world(app);
    size_t line = origin_of(app->document.level, phys2d_body_previous(world, NO_BODY)).line;
    editor_refresh(app, phys2d_body_count(world) > bodies_before ? line : 0, point);
}

static bool add(struct app *app, const char *statement, size_t point, struct problem *problem)
{
    size_t bodies = phys2d_body_count(app_world(app));
    if (!edit_add(&app->document, statement, problem))
        return false;
    pick_newest(app, bodies, point);
    return true;
}

/* At the cursor if there is room, else level with it, so that two new balls can meet head on. */
static phys2d_vec free_spot(const struct app *app, double radius)
{
    const phys2d_world *world = app_world(app);
    phys2d_vec start = inside_walls(world, app->editor.cursor, radius);
    for (int i = 0; i < MAX_TRIES; i++) {
        int places = i % 2 ? (i + 1) / 2 : -i / 2;
        phys2d_vec spot = plus(start, vec(places * ball_spacing * radius, 0));
        if (length(minus(spot, inside_walls(world, spot, radius))) == 0 &&
            !phys2d_body_nearest(world, spot, radius, PHYS2D_FIND_ANY & ~PHYS2D_FIND_WALLS, NULL)
                 .bits)
            return spot;
    }
    return start;
}

void add_ball(struct app *app)
{
    char options[MESSAGE_SIZE], statement[MESSAGE_SIZE];
    struct problem problem;
    double radius = describe_new_ball(app, app->editor.handle_set.handle_count, options);
    phys2d_vec at = free_spot(app, radius);
    format(statement, sizeof statement, "ball %.14g %.14g %s", at.x, at.y, options);
    if (!add(app, statement, 0, &problem))
        editor_complain(app, &problem);
}

/* It starts at the cursor and its other end is picked, so s, arrows, s, arrows draws a path. */
void add_segment(struct app *app)
{
    phys2d_vec from = app->editor.cursor, size = settings_of(app_world(app)).size;
    double span = segment_fraction * fmin(size.x, app_scale(app) * app->page.columns);
    span = fmax(round_to(span, app_grid(app)), app_grid(app));
    char statement[MESSAGE_SIZE];
    struct problem problem;
    format(statement, sizeof statement, "segment %.14g %.14g %.14g %.14g", from.x, from.y,
           from.x + (from.x + span <= size.x ? span : -span), from.y);
    if (!add(app, statement, 1, &problem))
        editor_complain(app, &problem);
}

static bool refuse(struct app *app, const struct problem *problem)
{
    char text[MESSAGE_SIZE];
    problem_describe(problem, app->document.path, text);
    return prompt_refuse(app, "%s", text);
}

static bool add_typed(struct app *app, const char *statement)
{
    struct problem problem;
    return !*statement || add(app, statement, 0, &problem) || refuse(app, &problem);
}

void add_statement(struct app *app)
{
    prompt_open(app, "Add",
                "Any statement of a level: polygon 2 2 4 2 3 4 mass=1, rope 4 8 12 8 pin=both, "
                "link A B, grid 1 1 5 5, select NAME, at 1.5 kick NAME 0 6, about TEXT",
                "", add_typed);
}

static bool restate_typed(struct app *app, const char *typed)
{
    const struct handle *picked = app->editor.picked;
    size_t line = picked ? picked->origin.line : 0, point = picked ? picked->point : 0;
    struct problem problem;
    if (*typed && !edit_restate(&app->document, app->dialog.line, typed, &problem))
        return refuse(app, &problem);
    editor_refresh(app, line, point);
    return true;
}

/* A statement too long for the prompt is left out of it: options alone may always be typed. */
static void open_statement(struct app *app, size_t line, const char *guide)
{
    char statement[LINE_SIZE / 2];
    if (statement_on(document_text(&app->document), line, statement, sizeof statement - 1))
        append(statement, sizeof statement, " ");
    app->dialog.line = line;
    prompt_open(app, "Change", guide, statement, restate_typed);
}

void change_picked(struct app *app)
{
    if (!editor_isolate_picked(app))
        return;
    const struct handle *picked = app->editor.picked;
    const char *guide = picked->kind == HANDLE_END    ? outline_guide
                        : picked->kind == HANDLE_LINK ? link_guide
                                                      : ball_guide;
    open_statement(app, picked->origin.line, picked->origin.alone ? guide : group_guide);
}

void change_world(struct app *app)
{
    size_t line = statement_find(document_text(&app->document), "world");
    phys2d_vec size = settings_of(app_world(app)).size;
    char statement[MESSAGE_SIZE];
    format(statement, sizeof statement, "world %.14g %.14g ", size.x, size.y);
    if (line)
        open_statement(app, line, world_guide);
    else
        prompt_open(app, "Add", world_guide, statement, add_typed);
}

static bool retitle(struct app *app, const char *title)
{
    char statement[LINE_SIZE + sizeof "title "];
    format(statement, sizeof statement, "title %s", title);
    return !*title || add_typed(app, statement);
}

void change_title(struct app *app)
{
    prompt_open(app, "Title", "Shown in the status and in the list of levels.",
                phys2d_level_title(app->document.level), retitle);
}

void remove_picked(struct app *app)
{
    if (!editor_isolate_picked(app))
        return;
    size_t line = app->editor.picked->origin.line, dependents;
    struct problem problem;
    if (!remove_statement(&app->document, line, &dependents, &problem)) {
        editor_complain(app, &problem);
        return;
    }
    editor_refresh(app, 0, 0);
    if (dependents > 0)
        app_say(app, TONE_PLAIN, "Deleted line %zu, and %zu more that needed it. Press u to undo.",
                line, dependents);
    else
        app_say(app, TONE_PLAIN, "Deleted line %zu. Press u to undo.", line);
}

static void change_version(struct app *app, bool onwards)
{
    const struct handle *picked = app->editor.picked;
    size_t line = picked ? picked->origin.line : 0, point = picked ? picked->point : 0;
    size_t bodies = phys2d_body_count(app_world(app));
    if (document_undo(&app->document, onwards))
        editor_refresh(app, phys2d_body_count(app_world(app)) == bodies ? line : 0, point);
    else
        app_say(app, TONE_PLAIN, "There is nothing to %s.", onwards ? "redo" : "undo");
}

void undo(struct app *app)
{
    change_version(app, false);
}

void redo(struct app *app)
{
    change_version(app, true);
}
