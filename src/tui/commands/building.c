/* The editor's commands that add, change and remove statements. */
#include "commands.h"

#include "tui/document/edits.h"
#include "tui/document/names.h"
#include "tui/document/statements.h"

static const double segment_fraction = 0.25; /* a new segment's length, of the view's width */
static const double ball_spacing = 6;        /* radii between balls that are added in a row */

enum { MAX_TRIES = 16 };

#define OUTLINE_GUIDE                                                                              \
    "bounce=1 friction=1 radius=0.1 mass=1 spin=1 pivot=X,Y belt=2 boost=3 name=ramp color=red "   \
    "sensor sink goal"

/* The options that are offered for each kind of body. */
static const char *const guides[] = {
    [PHYS2D_BALL] = "velocity=2,0 mass=1 radius=0.5 bounce=1 friction=0 spin=0 inertia=1 name=cue "
                    "color=red attracts fixed, and then boost=3",
    [PHYS2D_SEGMENT] = OUTLINE_GUIDE,
    [PHYS2D_CHAIN] = OUTLINE_GUIDE,
    [PHYS2D_POLYGON] = "filled " OUTLINE_GUIDE,
    [PHYS2D_ARC] = "bounce=1 friction=1 radius=0.1 spin=1 belt=2 boost=3 name=loop. Its numbers "
                   "are X Y R, or X Y R FROM TO",
    [PHYS2D_LINK] = "length=2 stiffness=100 damping=1 strength=50 radius=0.05 ghost slack",
    [PHYS2D_HINGE] = "limits min=0 max=1 (rad), a motor speed=-8 torque=500, a spring stiffness=5 "
                     "damping=1, strength=50 name=axle",
    [PHYS2D_SLIDER] = "limits min=0 max=1 (m), a motor speed=1 force=100, a spring stiffness=5 "
                      "damping=1, strength=50 name=rail",
    [PHYS2D_WELD] = "strength=50 name=seam"};
static const char group_guide[] = "Add or change options, as phys2d-level(5) lists them.";
static const char text_guide[] = "Change the line; phys2d-level(5) lists the events and actions.";
static const char world_guide[] = "Width, height and options: gravity=0,-9.81 floor=0.5 drag=0 "
                                  "bounce=1 friction=1 walls=off rate=60";

/* It picks what the new last line lays, or after a rule or the like what was picked before. The
 * view follows, but not while a stroke or a segment is being laid with the mouse. */
static bool add(struct app *app, const char *statement, size_t point, struct problem *problem)
{
    size_t lines = line_count(document_text(&app->document));
    bool uses_mouse = app->event.key >= INPUT_PRESS || (app->editor.was_clicked && point > 0);
    struct handle before = app->editor.picked ? *app->editor.picked : (struct handle){0};
    if (!edit_add(&app->document, statement, problem))
        return false;
    size_t last = line_count(document_text(&app->document));
    editor_refresh(app, last > lines ? last : 0, point);
    const bool is_text = app->editor.picked && app->editor.picked->kind == HANDLE_TEXT;
    if (is_text)
        app_say(app, TONE_PLAIN, "Added line %zu. Tab comes to it after the bodies.", last);
    if (is_text || !app->editor.picked)
        editor_refresh(app, before.origin.line, before.point);
    else if (!uses_mouse)
        editor_show_cursor(app);
    return true;
}

bool editor_add(struct app *app, const char *statement, size_t point)
{
    struct problem problem;
    bool added = add(app, statement, point, &problem);
    if (!added)
        editor_complain(app, &problem);
    return added;
}

/* A polygon that cannot be filled, since it crosses itself or rings a body, is left hollow. */
bool editor_add_polygon(struct app *app, const char *statement)
{
    char filled[STROKE_STATEMENT_SIZE + sizeof " filled"];
    struct problem problem;
    format(filled, sizeof filled, "%s filled", statement);
    return add(app, filled, 0, &problem) || editor_add(app, statement, 0);
}

/* 0, 1, -1, 2, -2 and so on. */
static int to_and_fro(int i)
{
    return i % 2 ? (i + 1) / 2 : -i / 2;
}

/* At the cursor if there is room, else level with it, so that two new balls can meet head on. */
static phys2d_vec free_spot(const struct app *app, double radius)
{
    const phys2d_world *world = app_world(app);
    phys2d_vec start = inside_walls(world, app->editor.cursor, radius);
    for (int i = 0; i < MAX_TRIES; i++) {
        phys2d_vec spot = plus(start, vec(to_and_fro(i) * ball_spacing * radius, 0));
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
    double radius = describe_new_ball(app, app->editor.handle_set.handle_count, options);
    phys2d_vec at = free_spot(app, radius);
    format(statement, sizeof statement, "ball %.14g %.14g %s", at.x, at.y, options);
    editor_add(app, statement, 0);
}

void add_box(struct app *app)
{
    double half = app_grid(app) / 2;
    phys2d_vec at = free_spot(app, half);
    char statement[MESSAGE_SIZE] = "polygon";
    for (int corner = 0; corner < 4; corner++)
        append(statement, sizeof statement, " %.12g %.12g",
               at.x + (corner == 1 || corner == 2 ? half : -half),
               at.y + (corner < 2 ? -half : half));
    append(statement, sizeof statement, " mass=1 bounce=0.2 friction=0.6");
    app->editor.moves_whole |= editor_add(app, statement, 0);
}

/* It starts at the cursor and its other end is picked, so s, arrows, s, arrows draws a path.
 * After a click, the next click places that end. */
void add_segment(struct app *app)
{
    phys2d_vec from = app->editor.cursor, size = settings_of(app_world(app)).size;
    double span = segment_fraction * fmin(size.x, app_scale(app) * app->page.columns);
    span = fmax(round_to(span, app_grid(app)), app_grid(app));
    char statement[MESSAGE_SIZE];
    format(statement, sizeof statement, "segment %.14g %.14g %.14g %.14g", from.x, from.y,
           from.x + (from.x + span <= size.x ? span : -span), from.y);
    bool was_clicked = app->editor.was_clicked;
    if (!editor_add(app, statement, 1))
        return;
    app->editor.moves_whole = false;
    app->editor.tool = was_clicked ? TOOL_SEGMENT : TOOL_NONE;
}

static bool note_found(void *found, phys2d_id body)
{
    (void)body;
    *(bool *)found = true;
    return false;
}

/* A body that only touches the box, as a platform does, leaves it free. */
static bool is_taken(const phys2d_world *world, phys2d_vec low, phys2d_vec high)
{
    phys2d_vec inset = times(minus(high, low), 0.01);
    bool found = false;
    (void)phys2d_world_area(world, plus(low, inset), minus(high, inset),
                            PHYS2D_FIND_ANY & ~PHYS2D_FIND_WALLS, PHYS2D_ALL_LAYERS, note_found,
                            &found);
    return found;
}

static bool stays_within(double low, double high, double offset, double size)
{
    return offset == 0 || (offset > 0 ? high + offset <= size : low + offset >= 0);
}

/* Places for a copy of a box lie around it in rows and columns, a step apart. This is the way to
 * the nearest in the world that is free, or else to the nearest that is taken, or else one step. */
static phys2d_vec offset_to_room(const phys2d_world *world, phys2d_vec low, phys2d_vec high,
                                 double step)
{
    phys2d_vec size = settings_of(world).size, best = vec(step, 0);
    phys2d_vec pitch =
        vec(round_to(high.x - low.x + step, step), round_to(high.y - low.y + step, step));
    double least = INFINITY;
    for (int i = 1; i < MAX_TRIES * MAX_TRIES; i++) {
        int column = to_and_fro(i % MAX_TRIES), row = to_and_fro(i / MAX_TRIES);
        phys2d_vec offset = vec(column * pitch.x, row * pitch.y);
        if (!stays_within(low.x, high.x, offset.x, size.x) ||
            !stays_within(low.y, high.y, offset.y, size.y))
            continue;
        double cost = hypot(column, row) +
                      (is_taken(world, plus(low, offset), plus(high, offset)) ? MAX_TRIES : 0);
        if (cost < least) {
            least = cost;
            best = offset;
        }
    }
    return best;
}

static phys2d_vec copy_offset(struct app *app, size_t line)
{
    const phys2d_world *world = app_world(app);
    phys2d_vec low = vec(INFINITY, INFINITY), high = vec(-INFINITY, -INFINITY);
    EACH_BODY (id, world) {
        if (origin_of(app->document.level, id).line != line)
            continue;
        phys2d_vec point = motion_of(world, id).position;
        double radius = body_of(world, id).radius;
        size_t index = 0;
        do {
            low = vec(fmin(low.x, point.x - radius), fmin(low.y, point.y - radius));
            high = vec(fmax(high.x, point.x + radius), fmax(high.y, point.y + radius));
        } while (phys2d_body_point(world, id, index++, &point) == PHYS2D_OK);
    }
    return offset_to_room(world, low, high, app_grid(app) / 2);
}

void copy_picked(struct app *app)
{
    if (!editor_isolate_picked(app))
        return;
    struct handle handle = *app->editor.picked;
    struct problem problem;
    if (!is_on_body(&handle)) {
        app_say(app, TONE_PLAIN,
                handle.kind == HANDLE_TEXT
                    ? "Only bodies are copied. Press : to add another line."
                    : "A link or joint is not copied. Copy its bodies, and join those.");
        return;
    }
    struct shift aside = {.to = copy_offset(app, handle.origin.line)};
    if (!edit_copy(&app->document, &handle, shifted(handle.at, aside), &problem)) {
        editor_complain(app, &problem);
        return;
    }
    editor_refresh(app, handle.origin.line + 1, handle.point);
    editor_show_cursor(app);
    app->editor.moves_whole = true;
}

static bool refuse(struct app *app, const struct problem *problem)
{
    char text[MESSAGE_SIZE];
    problem_describe(problem, app->document.path, text);
    return prompt_refuse(app, "%s", text);
}

static bool add_typed(struct app *app, const char *lines)
{
    struct problem problem;
    return !*lines || add(app, lines, 0, &problem) || refuse(app, &problem);
}

/* With a joint picked, the guide shows how a key can work its motor. */
void add_statement(struct app *app)
{
    phys2d_body body =
        body_of(app_world(app), app->editor.picked ? app->editor.picked->body : NO_BODY);
    char guide[MESSAGE_SIZE] =
        "Any statement of a level: polygon 2 2 4 2 3 4 mass=1, rope 4 8 12 8 pin=both, "
        "arc 8 5 3, weld A B, select NAME, on press z do kick NAME 0 6, about TEXT";
    if (body.kind == PHYS2D_HINGE || body.kind == PHYS2D_SLIDER)
        format(guide, sizeof guide,
               "Any statement. To work it by a key: on press z do set %s speed=8 %s=500, and then: "
               "on release z do set %s speed=-8",
               body.name, body.kind == PHYS2D_HINGE ? "torque" : "force", body.name);
    prompt_open(app, "Add", guide, "", add_typed);
    app->dialog.takes_lines = true;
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
    char guide[MESSAGE_SIZE];
    if (picked->origin.alone)
        format(guide, sizeof guide, "Add or change options: %s",
               guides[body_of(app_world(app), picked->body).kind]);
    else
        format(guide, sizeof guide, "%s", picked->kind == HANDLE_TEXT ? text_guide : group_guide);
    open_statement(app, picked->origin.line, guide);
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

/* If lines come or go, the picked one's number may pass to another, so nothing stays picked. */
static void change_version(struct app *app, bool onwards)
{
    const struct handle *picked = app->editor.picked;
    size_t line = picked ? picked->origin.line : 0, point = picked ? picked->point : 0;
    size_t lines = line_count(document_text(&app->document));
    if (document_undo(&app->document, onwards))
        editor_refresh(app, line_count(document_text(&app->document)) == lines ? line : 0, point);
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
