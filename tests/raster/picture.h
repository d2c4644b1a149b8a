/* Canvases as text. */
#ifndef RASTER_PICTURE_H
#define RASTER_PICTURE_H

#include "geometry/vec.h"
#include "support/check.h"
#include "support/scene.h"
#include "support/shell.h"

static inline void destroy_canvas(void *canvas)
{
    phys2d_canvas_destroy(canvas);
}

/* A metre to a column, with 0,0 at the lower left. It lasts until the test ends. */
static inline phys2d_canvas *new_canvas(int columns, int rows, phys2d_glyphs glyphs)
{
    phys2d_canvas *canvas = NULL;
    CHECK_OK(phys2d_canvas_create(columns, rows, glyphs, &canvas));
    test_defer(destroy_canvas, canvas);
    return canvas;
}

static inline const char *picture(const phys2d_canvas *canvas)
{
    const char *text = "";
    phys2d_cell cell = PHYS2D_INIT(phys2d_cell);
    for (int row = 0; phys2d_canvas_cell(canvas, 0, row, &cell) == PHYS2D_OK; row++) {
        char line[1024];
        CHECK(phys2d_canvas_row(canvas, row, line, sizeof line) < sizeof line);
        text = text_of("%s%s\n", text, line);
    }
    return text;
}

static inline phys2d_cell cell_at(const phys2d_canvas *canvas, int column, int row)
{
    phys2d_cell cell = PHYS2D_INIT(phys2d_cell);
    CHECK_OK(phys2d_canvas_cell(canvas, column, row, &cell));
    return cell;
}

#endif
