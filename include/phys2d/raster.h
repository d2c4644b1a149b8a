/* Drawing into a grid of character cells, each taken to be twice as high as it is wide.
 *
 * A canvas looks at the world through its view, and everything is drawn in metres. A place on the
 * canvas is a vector too: x counts columns from the left edge and y rows from the top edge, so the
 * middle of the first cell is 0.5,0.5. What is off the canvas, or not finite, is left out. */
#ifndef PHYS2D_RASTER_H
#define PHYS2D_RASTER_H

#include <phys2d/base.h>

#define PHYS2D_MAX_CANVAS 4096 /* columns, and rows */

#ifdef __cplusplus
extern "C" {
#endif

typedef struct phys2d_canvas phys2d_canvas;

typedef enum phys2d_glyphs {
    PHYS2D_BRAILLE = 0, /* 2 by 4 dots a cell */
    PHYS2D_BLOCKS = 1,  /* 1 by 2 */
    PHYS2D_ASCII = 2    /* a character chosen by slope and size */
} phys2d_glyphs;

/* Bits of emphasis. An ink is a phys2d_color with any of them: PHYS2D_RED | PHYS2D_BOLD. */
#define PHYS2D_BOLD 0x100U
#define PHYS2D_DIM 0x200U
#define PHYS2D_REVERSE 0x400U

typedef struct phys2d_cell {
    size_t struct_size;
    int64_t code;      /* a Unicode code point, one column wide; a space if the cell is empty */
    int64_t color;     /* a phys2d_color */
    uint64_t emphasis; /* PHYS2D_BOLD and the like */
} phys2d_cell;

typedef struct phys2d_view {
    size_t struct_size;
    phys2d_vec centre; /* m, the point in the middle of the canvas */
    double scale;      /* m across one column, above 0; a row is twice that */
} phys2d_view;

/* Makes an empty canvas of at least one cell, with 0,0 at its lower left corner and a scale of 1.
 * Nothing else here allocates. Fails with PHYS2D_ERR_RANGE or PHYS2D_ERR_MEMORY. */
PHYS2D_API phys2d_status phys2d_canvas_create(int columns, int rows, phys2d_glyphs glyphs,
                                              phys2d_canvas **canvas);

/* NULL is allowed. */
PHYS2D_API void phys2d_canvas_destroy(phys2d_canvas *canvas);

/* Empties every cell, and keeps the view. */
PHYS2D_API void phys2d_canvas_clear(phys2d_canvas *canvas);

/* Fills *cell. Fails with PHYS2D_ERR_RANGE off the canvas. */
PHYS2D_API phys2d_status phys2d_canvas_cell(const phys2d_canvas *canvas, int column, int row,
                                            phys2d_cell *cell);

/* Writes a row as UTF-8 without its trailing spaces, as snprintf would: returns the whole length,
 * and ends what fits with a NUL. Four bytes a column and one more always suffice. */
PHYS2D_API size_t phys2d_canvas_row(const phys2d_canvas *canvas, int row, char *text, size_t size);

/* The view applies to what is drawn next. Setting it fails with PHYS2D_ERR_RANGE. */
PHYS2D_API phys2d_status phys2d_view_get(const phys2d_canvas *canvas, phys2d_view *view);
PHYS2D_API phys2d_status phys2d_view_set(phys2d_canvas *canvas, const phys2d_view *view);

/* Shows the world's box, centred and as large as fits. */
PHYS2D_API void phys2d_view_fit(phys2d_canvas *canvas, const phys2d_world *world);

/* Magnifies by a factor, while the point `about` keeps its place. Fails with PHYS2D_ERR_RANGE. */
PHYS2D_API phys2d_status phys2d_view_zoom(phys2d_canvas *canvas, double factor, phys2d_vec about);

/* Looks cells.x columns further right and cells.y rows further down. Fails likewise. */
PHYS2D_API phys2d_status phys2d_view_pan(phys2d_canvas *canvas, phys2d_vec cells);

/* From a point in the world to a place on the canvas, and back. */
PHYS2D_API phys2d_vec phys2d_view_to_canvas(const phys2d_canvas *canvas, phys2d_vec point);
PHYS2D_API phys2d_vec phys2d_view_to_world(const phys2d_canvas *canvas, phys2d_vec place);

/* Draws every body over what is there, and marks the selected one, which may be the zero id. */
PHYS2D_API void phys2d_draw_world(phys2d_canvas *canvas, const phys2d_world *world,
                                  phys2d_id selected);

/* Draws one body in an ink that is not its own. Fails with PHYS2D_ERR_ID. */
PHYS2D_API phys2d_status phys2d_draw_body(phys2d_canvas *canvas, const phys2d_world *world,
                                          phys2d_id id, unsigned ink);

/* Dots in one cell add up, and the cell takes the last ink. */
PHYS2D_API void phys2d_draw_dot(phys2d_canvas *canvas, phys2d_vec point, unsigned ink);
PHYS2D_API void phys2d_draw_line(phys2d_canvas *canvas, phys2d_vec from, phys2d_vec to,
                                 unsigned ink);
PHYS2D_API void phys2d_draw_circle(phys2d_canvas *canvas, phys2d_vec centre, double radius,
                                   unsigned ink);

/* Puts a character one column wide in the cell that holds a point, where it hides any dots. A
 * control character, or one that the canvas's glyphs rule out as not ASCII, shows as `?`. */
PHYS2D_API void phys2d_draw_glyph(phys2d_canvas *canvas, phys2d_vec point, uint32_t code,
                                  unsigned ink);

#ifdef __cplusplus
}
#endif

#endif
