/* The editor's tools that take more than one key or click: the pen, and links. */
#include "commands.h"

#include "tui/document/edits.h"
#include "tui/document/statements.h"

void toggle_pen(struct app *app)
{
    bool draws = app->editor.tool != TOOL_PEN;
    editor_refresh(app, 0, 0);
    app->editor.tool = draws ? TOOL_PEN : TOOL_NONE;
}

void put_tool_away(struct app *app)
{
    app->editor.tool = TOOL_NONE;
}

void pen_press(struct app *app)
{
    if (!box_holds(app_layout(app).scene, app->mouse.column, app->mouse.row))
        return;
    app->mouse.drag = DRAG_DRAWING;
    app->editor.stroke.count = 0;
    pen_drag(app);
}

void pen_drag(struct app *app)
{
    if (app->mouse.drag == DRAG_DRAWING)
        stroke_add(&app->editor.stroke, app_pointer(app));
}

void pen_release(struct app *app)
{
    if (app->mouse.drag != DRAG_DRAWING)
        return;
    pen_drag(app);
    char statement[STROKE_STATEMENT_SIZE];
    if (!stroke_statement(&app->editor.stroke, app_scale(app), statement))
        app_say(app, TONE_PLAIN, "Hold the button down, and move the mouse to draw.");
    else if (statement_is(statement, "polygon"))
        editor_add_polygon(app, statement);
    else
        editor_add(app, statement, 0);
    app->editor.tool = TOOL_PEN;
}

/* The picked ball, or the knot or ball that bears a group's handle. */
static phys2d_id picked_ball(struct app *app)
{
    const struct handle *picked = app->editor.picked;
    if (picked && body_of(app_world(app), picked->body).kind == PHYS2D_BALL)
        return picked->body;
    app_say(app, TONE_PLAIN, "A link joins two balls. Pick one, with Tab or a click.");
    return NO_BODY;
}

void begin_link(struct app *app)
{
    app->editor.link_start = picked_ball(app);
    if (app->editor.link_start.bits)
        app->editor.tool = TOOL_LINK;
}

void end_link(struct app *app)
{
    phys2d_id start = app->editor.link_start, end = picked_ball(app);
    if (!end.bits)
        return;
    if (same_body(start, end)) {
        app_say(app, TONE_PLAIN, "Now pick the other ball, with Tab or a click.");
        return;
    }
    char statement[MESSAGE_SIZE];
    format(statement, sizeof statement, "link %s %s", body_of(app_world(app), start).name,
           body_of(app_world(app), end).name);
    editor_add(app, statement, 0);
}

void end_link_by_click(struct app *app)
{
    editor_press(app);
    app->mouse.drag = DRAG_NONE;
    end_link(app);
}
