/* Where the world lies on a canvas. */
#include "base/record.h"
#include "raster/canvas.h"

#include <phys2d/world.h>

#include <float.h>

/* Rows. ASCII draws a level line as `_`, at the foot of a cell, so that is where walls go. */
#define ASCII_FLOOR_DROP 0.4

/* Dots: how far a wall's line lies into the cells beyond the world, in a solid picture. */
#define WALL_OFFSET 0.2

/* A smaller picture would shrink too much by being rounded to whole cells. */
enum { MIN_ALIGNED_COLUMNS = 16 };

phys2d_status phys2d_view_get(const phys2d_canvas *canvas, phys2d_view *view)
{
    return canvas ? p2_record_copy(view, &canvas->view) : PHYS2D_ERR_RANGE;
}

phys2d_status phys2d_view_set(phys2d_canvas *canvas, const phys2d_view *view)
{
    phys2d_view given = PHYS2D_INIT(phys2d_view);
    if (!canvas || p2_record_copy(&given, view) != PHYS2D_OK || !isfinite(given.centre.x) ||
        !isfinite(given.centre.y) || !isfinite(given.scale) || given.scale < DBL_MIN)
        return PHYS2D_ERR_RANGE;
    canvas->view = given;
    return PHYS2D_OK;
}

static phys2d_status look_at(phys2d_canvas *canvas, vec centre, double scale)
{
    return phys2d_view_set(canvas, &(phys2d_view){sizeof(phys2d_view), centre, scale});
}

/* A cell has two colours, so a wall that shared one with a ball and the background would lose its
 * own. This puts the floor and both sides just outside the cells of the world's inside. */
static bool fit_between_cells(phys2d_canvas *canvas, vec size)
{
    double side = WALL_OFFSET / canvas->cell_width, drop = WALL_OFFSET / canvas->cell_height;
    double tallest = 2 * (canvas->rows - 1); /* columns */
    double inside = floor(p2_min(canvas->columns - 2, tallest * size.x / size.y - 2 * side));
    if (!(inside >= MIN_ALIGNED_COLUMNS && tallest >= MIN_ALIGNED_COLUMNS))
        return false;
    double scale = size.x / (inside + 2 * side), height = size.y / scale / 2; /* rows */
    double left = floor((canvas->columns - inside) / 2) - side;
    double bottom = p2_min(floor((canvas->rows + height) / 2 + 0.5), canvas->rows - 1) + drop;
    vec centre = {(canvas->columns / 2.0 - left) * scale, (2 * bottom - canvas->rows) * scale};
    return look_at(canvas, centre, scale) == PHYS2D_OK;
}

/* Otherwise the walls run through the middles of the outermost dots, where rounding cannot lose
 * them. */
void phys2d_view_fit(phys2d_canvas *canvas, const phys2d_world *world)
{
    phys2d_settings settings = PHYS2D_INIT(phys2d_settings);
    if (phys2d_world_settings(world, &settings) != PHYS2D_OK)
        return;
    if (canvas->pixels && fit_between_cells(canvas, settings.size))
        return;
    double across = p2_max(canvas->width - 1, 0.1);
    double down = p2_max(canvas->height - 1, 0.1) * canvas->dot_height;
    double dot = p2_max(settings.size.x / across, settings.size.y / down);
    double scale = p2_max(dot * canvas->cell_width, DBL_MIN);
    vec centre = vec_scale(settings.size, 0.5);
    if (canvas->glyphs == PHYS2D_ASCII)
        centre.y += ASCII_FLOOR_DROP * 2 * scale;
    (void)look_at(canvas, centre, scale);
}

phys2d_status phys2d_view_zoom(phys2d_canvas *canvas, double factor, phys2d_vec about)
{
    if (!canvas || !(factor > 0))
        return PHYS2D_ERR_RANGE;
    vec centre = vec_mul_add(about, vec_sub(canvas->view.centre, about), 1 / factor);
    return look_at(canvas, centre, canvas->view.scale / factor);
}

phys2d_status phys2d_view_pan(phys2d_canvas *canvas, phys2d_vec cells)
{
    if (!canvas)
        return PHYS2D_ERR_RANGE;
    vec place = {canvas->columns / 2.0 + cells.x, canvas->rows / 2.0 + cells.y};
    return look_at(canvas, phys2d_view_to_world(canvas, place), canvas->view.scale);
}

static vec to_canvas(const phys2d_canvas *canvas, vec point)
{
    vec offset = vec_sub(point, canvas->view.centre);
    return (vec){canvas->columns / 2.0 + offset.x / canvas->view.scale,
                 (canvas->rows - offset.y / canvas->view.scale) / 2};
}

phys2d_vec phys2d_view_to_canvas(const phys2d_canvas *canvas, phys2d_vec point)
{
    return to_canvas(canvas, point);
}

phys2d_vec phys2d_view_to_world(const phys2d_canvas *canvas, phys2d_vec place)
{
    vec offset = {place.x - canvas->columns / 2.0, canvas->rows - 2 * place.y};
    return vec_mul_add(canvas->view.centre, offset, canvas->view.scale);
}

vec p2_to_dots(const phys2d_canvas *canvas, vec point)
{
    vec place = to_canvas(canvas, point);
    return (vec){place.x * canvas->cell_width, place.y * canvas->cell_height};
}
