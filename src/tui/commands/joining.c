/* The editor's keys that join bodies: links and hinges. */
#include "commands.h"

#include "tui/document/edits.h"
#include "tui/document/statements.h"

static const double pin_reach = 1; /* columns within which a hinge takes hold of a second body */

/* The picked ball or outline, or the knot or ball that bears a group's handle. */
static phys2d_id picked_body(struct app *app, const char *purpose)
{
    const struct handle *picked = app->editor.picked;
    if (picked && is_on_body(picked))
        return picked->body;
    app_say(app, TONE_PLAIN, "%s. Pick one, with Tab or a click.", purpose);
    return NO_BODY;
}

void begin_link(struct app *app)
{
    app->editor.link_start = picked_body(app, "A link joins two bodies");
    app->editor.link_spot = app->editor.spot;
    if (app->editor.link_start.bits)
        app->editor.tool = TOOL_LINK;
}

void end_link(struct app *app)
{
    const struct editor *editor = &app->editor;
    phys2d_id end = picked_body(app, "A link joins two bodies");
    if (!end.bits)
        return;
    if (same_body(editor->link_start, end)) {
        app_say(app, TONE_PLAIN, "Now pick the other body, with Tab or a click.");
        return;
    }
    phys2d_body a = body_of(app_world(app), editor->link_start), b = body_of(app_world(app), end);
    char statement[MESSAGE_SIZE];
    format(statement, sizeof statement, "link %s %s", a.name, b.name);
    if (a.kind != PHYS2D_BALL)
        append(statement, sizeof statement, " from=%.12g,%.12g", editor->link_spot.x,
               editor->link_spot.y);
    if (b.kind != PHYS2D_BALL)
        append(statement, sizeof statement, " to=%.12g,%.12g", editor->spot.x, editor->spot.y);
    editor_add(app, statement, 0);
}

void end_link_by_click(struct app *app)
{
    editor_press(app);
    app->mouse.drag = DRAG_NONE;
    end_link(app);
}

struct partner_search {
    const phys2d_level *level;
    size_t own_line;
    phys2d_id found;
};

static bool consider_partner(void *context, phys2d_id id)
{
    struct partner_search *search = context;
    if (origin_of(search->level, id).line != search->own_line &&
        !is_free(phys2d_level_world(search->level), search->found))
        search->found = id;
    return true;
}

/* A body of another statement at the pin, and one that can move if there is a choice; or the zero
 * id. */
static phys2d_id partner_at(struct app *app, size_t own_line, phys2d_vec pin)
{
    struct partner_search search = {app->document.level, own_line, NO_BODY};
    phys2d_vec reach = times(vec(1, 1), pin_reach * app_scale(app));
    (void)phys2d_world_area(app_world(app), minus(pin, reach), plus(pin, reach),
                            PHYS2D_FIND_BALLS | PHYS2D_FIND_OUTLINES | PHYS2D_FIND_SOLID,
                            PHYS2D_ALL_LAYERS, consider_partner, &search);
    return search.found;
}

void add_hinge(struct app *app)
{
    phys2d_vec pin = app->editor.spot;
    if (!picked_body(app, "A hinge lets a body turn").bits || !editor_isolate_picked(app))
        return;
    const struct handle *picked = app->editor.picked;
    phys2d_id partner = partner_at(app, picked->origin.line, pin);
    phys2d_body body = body_of(app_world(app), picked->body);
    bool needs_mass = body.mass == 0 && body.kind != PHYS2D_ARC && body.role == PHYS2D_SOLID &&
                      !is_free(app_world(app), partner);
    const char *other = partner.bits ? body_of(app_world(app), partner).name : NULL;

    char statement[MESSAGE_SIZE], done[MESSAGE_SIZE];
    format(statement, sizeof statement, "hinge %s%s%s %.12g %.12g", body.name, other ? " " : "",
           other ? other : "", pin.x, pin.y);
    format(done, sizeof done, "%s%s turns on %s", body.name, needs_mass ? " weighs 1 kg and" : "",
           other ? other : "the world, as no other body covers that point");
    struct problem problem;
    if (!edit_amend_and_add(&app->document, picked->origin.line, needs_mass ? "mass=1" : "",
                            statement, &problem)) {
        editor_complain(app, &problem);
        return;
    }
    editor_refresh(app, line_count(document_text(&app->document)), 0);
    app_say(app, TONE_PLAIN, "%s. Enter sets limits; : binds a key.", done);
}
