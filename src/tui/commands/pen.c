/* The editor's pen. */
#include "commands.h"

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
        editor_add(app, statement, LAST_POINT);
    app->editor.tool = TOOL_PEN;
}
