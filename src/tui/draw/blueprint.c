/* The world in the editor: the grid, the handles, and where segments meet. */
#include "draw.h"

static void draw_grid(struct app *app, phys2d_canvas *canvas)
{
    double step = app_grid(app);
    phys2d_vec extent = extent_of(canvas), size = settings_of(app_world(app)).size;
    phys2d_vec low = phys2d_view_to_world(canvas, vec(0, extent.y));
    for (int i = 0; i < (int)extent.x; i++)
        for (int j = 0; j < (int)extent.y; j++) {
            phys2d_vec point =
                vec((ceil(low.x / step) + i) * step, (ceil(low.y / step) + j) * step);
            if (point.x >= 0 && point.x <= size.x && point.y >= 0 && point.y <= size.y)
                phys2d_draw_dot(canvas, point, PHYS2D_GREY);
        }
}

static unsigned meeting_color(const phys2d_meeting *meeting)
{
    return meeting->kind == PHYS2D_CROSS   ? PHYS2D_RED
           : meeting->kind == PHYS2D_TOUCH ? PHYS2D_GREEN
                                           : PHYS2D_MAGENTA;
}

static void draw_edge(phys2d_canvas *canvas, const phys2d_world *world, phys2d_id id, size_t edge,
                      unsigned ink)
{
    phys2d_vec from, to;
    if (phys2d_body_point(world, id, edge, &from) == PHYS2D_OK &&
        (phys2d_body_point(world, id, edge + 1, &to) == PHYS2D_OK ||
         phys2d_body_point(world, id, 0, &to) == PHYS2D_OK))
        phys2d_draw_line(canvas, from, to, ink);
}

static void draw_meetings(const struct app *app, phys2d_canvas *canvas, phys2d_meeting_kind kind,
                          const char *mark)
{
    const struct handle_set *handle_set = &app->editor.handle_set;
    for (size_t i = 0; i < handle_set->meeting_count; i++) {
        const phys2d_meeting *meeting = &handle_set->meetings[i];
        if (meeting->kind != kind)
            continue;
        unsigned ink = meeting_color(meeting) | PHYS2D_BOLD;
        draw_edge(canvas, app_world(app), meeting->a, meeting->a_edge, ink);
        draw_edge(canvas, app_world(app), meeting->b, meeting->b_edge, ink);
        draw_character(canvas, meeting->point, mark, ink | PHYS2D_REVERSE);
    }
}

static void draw_handle(const struct app *app, phys2d_canvas *canvas, const struct handle *handle,
                        unsigned ink)
{
    if (handle->kind == HANDLE_END)
        draw_character(canvas, handle->at, app->page.glyphs == PHYS2D_ASCII ? "%" : "◆", ink);
    else if (handle->kind == HANDLE_LINK &&
             body_of(app_world(app), handle->body).kind == PHYS2D_HINGE)
        draw_character(canvas, handle->at, "+", ink);
}

static void draw_tool(const struct app *app, phys2d_canvas *canvas)
{
    const struct editor *editor = &app->editor;
    const phys2d_vec *points = editor->stroke.points;
    for (size_t i = 1; app->mouse.drag == DRAG_DRAWING && i < editor->stroke.count; i++)
        phys2d_draw_line(canvas, points[i - 1], points[i], PHYS2D_YELLOW);
    if (editor->tool == TOOL_LINK)
        phys2d_draw_line(canvas, editor->link_spot, editor->spot, PHYS2D_YELLOW);
}

static void draw_hidden(const struct app *app, phys2d_canvas *canvas)
{
    const struct handle *picked = app->editor.picked;
    EACH_BODY (id, app_world(app))
        if (body_of(app_world(app), id).flags & PHYS2D_HIDDEN)
            (void)phys2d_draw_body(
                canvas, app_world(app), id,
                picked && same_body(picked->body, id) ? PHYS2D_YELLOW : PHYS2D_GREY | PHYS2D_DIM);
}

/* Segments touch only at an end, so the marks cover the handles, all but the picked one. */
void draw_editor(struct app *app, phys2d_canvas *canvas)
{
    const struct editor *editor = &app->editor;
    if (editor->snaps)
        draw_grid(app, canvas);
    draw_velocities(app, canvas);
    draw_hidden(app, canvas);
    phys2d_draw_world(canvas, app_world(app), editor->picked ? editor->picked->body : NO_BODY);
    draw_tool(app, canvas);
    if (!editor->picked)
        draw_character(canvas, editor->cursor, "+", PHYS2D_BOLD);
    for (size_t i = 0; i < editor->handle_set.handle_count; i++)
        draw_handle(app, canvas, &editor->handle_set.handles[i], 0);
    draw_meetings(app, canvas, PHYS2D_TOUCH, "T");
    draw_meetings(app, canvas, PHYS2D_OVERLAP, "=");
    draw_meetings(app, canvas, PHYS2D_CROSS, "X");
    if (editor->picked)
        draw_handle(app, canvas, editor->picked, PHYS2D_YELLOW | PHYS2D_BOLD | PHYS2D_REVERSE);
}
