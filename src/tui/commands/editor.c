/* The editor shows the level at its start. Here are picking and moving, by key and by mouse. */
#include "commands.h"

#include "keys.h"
#include "tui/document/edits.h"

static const double reach = 2.3;       /* columns by which a click may miss: a row is 2 */
static const double joining_reach = 1; /* columns within which a dragged end joins another */
static const double same_place = 0.5;  /* columns within which handles hide each other */

static void pick(struct app *app, const struct handle *handle)
{
    app->editor.picked = handle;
    app->editor.last_move = 0;
    app->editor.was_clicked = false;
    if (app->editor.tool == TOOL_SEGMENT)
        app->editor.tool = TOOL_NONE;
    if (handle && handle->kind != HANDLE_TEXT)
        app->editor.cursor = app->editor.spot = handle->at;
}

void editor_refresh(struct app *app, size_t line, size_t point)
{
    struct editor *editor = &app->editor;
    const struct document *document = &app->document;
    if (editor->revision != document->revision &&
        !handles_collect(&editor->handle_set, document->level, document_text(document)))
        app_say(app, TONE_BAD, "Not all is shown: %s.", phys2d_status_text(PHYS2D_ERR_MEMORY));
    editor->revision = document->revision;
    editor->tool = TOOL_NONE;
    pick(app, handles_on_line(&editor->handle_set, line, point));
}

void editor_complain(struct app *app, const struct problem *problem)
{
    char text[MESSAGE_SIZE];
    problem_describe(problem, app->document.path, text);
    app_say(app, TONE_BAD, "%s", text);
}

void editor_enter(struct app *app)
{
    app->mode = MODE_EDIT;
    if (app->notes.tone != TONE_BAD)
        app->notes.passing[0] = '\0';
    editor_refresh(app, 0, 0);
    const phys2d_canvas *canvas = app_canvas(app);
    phys2d_vec middle = canvas ? view_of(canvas).centre : vec(0, 0);
    double step = app_grid(app) / 2;
    app->editor.cursor = vec(round_to(middle.x, step), round_to(middle.y, step));
}

void editor_leave(struct app *app)
{
    bool changed = app->play.revision != app->document.revision;
    if (changed && !play_start(app))
        return;
    app->mode = MODE_PLAY;
    if (app->event.key == ' ')
        app->play.paused = false;
    if (changed)
        app_say(app, TONE_PLAIN, "To measure: i numbers, p plots, Tab next body, [ slower.%s",
                document_is_edited(&app->document) ? " To keep it: w." : "");
}

void editor_escape(struct app *app)
{
    if (app->editor.picked)
        pick(app, NULL);
    else
        editor_leave(app);
}

void editor_show_cursor(struct app *app)
{
    phys2d_vec point = app->editor.cursor;
    const phys2d_canvas *canvas = app_canvas(app);
    if (!canvas || is_in_view(canvas, point))
        return;
    phys2d_vec place = phys2d_view_to_canvas(canvas, point), extent = extent_of(canvas);
    camera_pan(&app->camera, canvas,
               vec(floor(place.x) - clamp(floor(place.x), 0, extent.x - 1),
                   floor(place.y) - clamp(floor(place.y), 0, extent.y - 1)));
}

static void pick_along(struct app *app, bool backwards)
{
    const struct handle_set *handle_set = &app->editor.handle_set;
    size_t count = handle_set->handle_count;
    if (count == 0) {
        app_say(app, TONE_PLAIN, "There is nothing to pick yet. Press b for a ball.");
        return;
    }
    size_t index = backwards ? count - 1 : 0;
    if (app->editor.picked)
        index = ((size_t)(app->editor.picked - handle_set->handles) + (backwards ? count - 1 : 1)) %
                count;
    pick(app, &handle_set->handles[index]);
    editor_show_cursor(app);
}

void pick_next(struct app *app)
{
    pick_along(app, false);
}

void pick_previous(struct app *app)
{
    pick_along(app, true);
}

static const struct handle *handle_named(const struct app *app, const char *name, size_t point)
{
    const struct handle_set *handle_set = &app->editor.handle_set;
    phys2d_id body = phys2d_body_find(app_world(app), name);
    return handles_on_line(handle_set, origin_of(app->document.level, body).line, point);
}

bool editor_isolate_picked(struct app *app)
{
    if (!app->editor.picked) {
        app_say(app, TONE_PLAIN, "Pick a body first, with Tab or a click.");
        return false;
    }
    struct handle handle = *app->editor.picked;
    if (!is_from_map(&handle))
        return true;
    char name[PHYS2D_MAX_NAME + 1];
    struct problem problem;
    format(name, sizeof name, "%s", body_of(app_world(app), handle.body).name);
    if (!edit_unpack_map(&app->document, handle.origin, &problem)) {
        editor_complain(app, &problem);
        return false;
    }
    editor_refresh(app, 0, 0);
    pick(app, handle_named(app, name, handle.point));
    app_say(app, TONE_PLAIN, "The map is now one statement for each body. Undo brings it back.");
    return app->editor.picked != NULL;
}

static void move_to(struct app *app, phys2d_vec to, bool whole)
{
    struct editor *editor = &app->editor;
    if (!is_on_body(editor->picked) &&
        body_of(app_world(app), editor->picked->body).kind != PHYS2D_HINGE) {
        app_say(app, TONE_PLAIN,
                editor->picked->kind == HANDLE_TEXT
                    ? "Press Enter to change this line, or Esc to let go of it."
                    : "It goes with its bodies: move those, or press Enter to change it.");
        return;
    }
    if (length(minus(to, editor->picked->at)) == 0 || !editor_isolate_picked(app))
        return;
    struct handle handle = *editor->picked;
    struct problem problem;
    bool merge = editor->last_move == app->document.revision;
    if (!edit_move(&app->document, &handle, to, whole, merge, &problem)) {
        editor_complain(app, &problem);
        return;
    }
    if (app->notes.tone == TONE_BAD)
        app->notes.passing[0] = '\0';
    editor_refresh(app, handle.origin.line, handle.point);
    editor->last_move = app->document.revision;
}

/* To the next multiple of the step, so that positions come out round. */
static double step_from(double position, double direction, double step)
{
    return direction == 0 ? position : round_to(position + direction * step * 0.75, step);
}

void move_picked(struct app *app)
{
    struct editor *editor = &app->editor;
    phys2d_vec way = key_direction(app->event.key), to = editor->cursor;
    double step = editor->snaps ? app_grid(app) : round_number_near(app_scale(app));
    for (int i = 0; i < app->event.count; i++)
        to = vec(step_from(to.x, way.x, step), step_from(to.y, way.y, step));
    if (editor->snaps)
        to = vec(round_to(to.x, step), round_to(to.y, step));
    if (editor->picked)
        move_to(app, to, editor->moves_whole);
    else
        editor->cursor = to;
    editor->was_clicked = false;
    editor_show_cursor(app);
}

void toggle_whole(struct app *app)
{
    app->editor.moves_whole = !app->editor.moves_whole;
    app_say(app, TONE_PLAIN,
            app->editor.moves_whole ? "An end now takes its whole body along."
                                    : "An end now moves alone.");
}

void toggle_snap(struct app *app)
{
    app->editor.snaps = !app->editor.snaps;
    if (app->editor.snaps)
        app_say(app, TONE_PLAIN, "Snapping to a grid of %g m. Zoom in for a finer one.",
                app_grid(app));
}

static phys2d_vec snapped(struct app *app, phys2d_vec point)
{
    double step = app->editor.snaps ? app_grid(app) : round_number_near(app_scale(app) / 2);
    return vec(round_to(point.x, step), round_to(point.y, step));
}

static double distance_to(const struct handle *handle, phys2d_vec point)
{
    return length(minus(handle->at, point));
}

/* An end goes before a body, unless the click is right on a ball and beside the end. So does the
 * mark of a joint, unless the body's own handle is as near. */
static const struct handle *handle_under(struct app *app, phys2d_vec point, bool *by_end)
{
    const struct handle_set *handle_set = &app->editor.handle_set;
    const phys2d_world *world = app_world(app);
    double scale = app_scale(app);
    bool on_ball = phys2d_body_nearest(world, point, 0, PHYS2D_FIND_BALLS, NULL).bits;
    double near = (on_ball ? reach / 2 : reach) * scale;
    const struct handle *found = handles_near(handle_set, HANDLE_END, point, near, NULL);
    const struct handle *joint = handles_near(handle_set, HANDLE_LINK, point, near, NULL);
    *by_end = found != NULL;
    phys2d_id body =
        phys2d_body_nearest(world, point, 0, PHYS2D_FIND_BALLS | PHYS2D_FIND_OUTLINES, NULL);
    if (!body.bits)
        body = phys2d_body_nearest(world, point, reach / 2 * scale,
                                   PHYS2D_FIND_ANY & ~PHYS2D_FIND_WALLS, NULL);
    if (!found && body.bits)
        found = handles_of_body(handle_set, app->document.level, body, point);
    if (found &&
        (!joint || distance_to(found, point) < distance_to(joint, point) + same_place * scale))
        return found;
    return joint;
}

/* The point of an outline that a click stands for: within a filled one, that very point. */
static phys2d_vec spot_on(const phys2d_world *world, phys2d_id id, phys2d_vec click)
{
    phys2d_body body = body_of(world, id);
    if (body.flags & PHYS2D_FILLED)
        return click;
    phys2d_vec from, to, nearest = vec(INFINITY, 0);
    for (size_t i = 0; i + (body.kind != PHYS2D_POLYGON) < body.point_count; i++) {
        (void)phys2d_body_point(world, id, i, &from);
        (void)phys2d_body_point(world, id, (i + 1) % body.point_count, &to);
        phys2d_vec foot = nearest_on_segment(from, to, click);
        if (length(minus(foot, click)) < length(minus(nearest, click)))
            nearest = foot;
    }
    return nearest;
}

/* What is picked keeps a press that falls on it, though other handles lie in the same place. */
void editor_press(struct app *app)
{
    struct mouse *mouse = &app->mouse;
    struct editor *editor = &app->editor;
    if (!box_holds(app_layout(app).scene, mouse->column, mouse->row))
        return;
    phys2d_vec point = app_pointer(app);
    const struct handle *under = handle_under(app, point, &mouse->holds_end);
    mouse->picks_on = under && editor->picked &&
                      distance_to(under, point) <= reach * app_scale(app) &&
                      distance_to(under, editor->picked->at) <= same_place * app_scale(app);
    pick(app, mouse->picks_on ? editor->picked : under);
    if (!editor->picked)
        editor->cursor = editor->spot = snapped(app, point);
    else if (editor->picked->kind == HANDLE_LINK)
        mouse->holds_end = true;
    else if (!mouse->holds_end && body_of(app_world(app), editor->picked->body).point_count > 0)
        editor->spot = snapped(app, spot_on(app_world(app), editor->picked->body, point));
    mouse->offset = minus(editor->cursor, point);
    mouse->drag = editor->picked ? DRAG_HOLDING : DRAG_VIEW;
    editor->was_clicked = true;
}

/* As if the new segment's end had been dragged here. One undo takes back both. */
void end_segment(struct app *app)
{
    struct mouse *mouse = &app->mouse;
    if (!box_holds(app_layout(app).scene, mouse->column, mouse->row))
        return;
    mouse->offset = vec(0, 0);
    mouse->holds_end = true;
    mouse->drag = DRAG_HOLDING;
    app->editor.last_move = app->document.revision;
    editor_drag(app);
    app->editor.tool = TOOL_NONE;
    app->editor.was_clicked = true;
}

void editor_drag(struct app *app)
{
    struct mouse *mouse = &app->mouse;
    const struct handle *picked = app->editor.picked;
    mouse->picks_on = false;
    if (mouse->drag == DRAG_VIEW)
        pan_with_mouse(app);
    if (mouse->drag != DRAG_HOLDING || !picked)
        return;
    phys2d_vec to = plus(app_pointer(app), mouse->offset);
    bool whole = app->editor.moves_whole || !mouse->holds_end;
    const struct handle *other = handles_near(&app->editor.handle_set, HANDLE_END, to,
                                              joining_reach * app_scale(app), picked);
    bool joins = other && !whole && !same_body(other->body, picked->body);
    move_to(app, joins ? other->at : snapped(app, to), whole);
}

void editor_release(struct app *app)
{
    const struct handle *picked = app->editor.picked;
    if (app->mouse.drag == DRAG_HOLDING && app->mouse.picks_on && picked) {
        pick(app, handles_next_at(&app->editor.handle_set, picked, same_place * app_scale(app)));
        app->editor.was_clicked = true;
    }
    app->mouse.drag = DRAG_NONE;
    app->editor.last_move = 0;
}
