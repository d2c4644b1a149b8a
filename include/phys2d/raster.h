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

/* The first three draw line art, which needs no colour. The others draw a solid picture, in which
 * bodies are filled and a cell has two colours. */
typedef enum phys2d_glyphs {
    PHYS2D_BRAILLE = 0,   /* 2 by 4 dots a cell */
    PHYS2D_BLOCKS = 1,    /* 1 by 2 */
    PHYS2D_ASCII = 2,     /* a character chosen by slope and size */
    PHYS2D_HALVES = 3,    /* 1 by 2 */
    PHYS2D_QUADRANTS = 4, /* 2 by 2 */
    PHYS2D_SEXTANTS = 5   /* 2 by 3, from Unicode 13 */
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

    /* On a terminal of 256 colours, use these in place of `color`. Each is from 16 to 255, or 0 for
     * the terminal's own. A cell that is all of one colour is a space with a background. */
    int64_t foreground, background;
} phys2d_cell;

/* What the picture will be shown on. If that is known, walls can be fainter. */
typedef enum phys2d_backdrop {
    PHYS2D_BACKDROP_UNKNOWN = 0,
    PHYS2D_BACKDROP_DARK = 1,
    PHYS2D_BACKDROP_LIGHT = 2
} phys2d_backdrop;

/* With less detail, a solid picture takes fewer bytes to send to a terminal. */
typedef enum phys2d_detail {
    PHYS2D_DETAIL_FULL = 0,
    PHYS2D_DETAIL_FLAT = 1,      /* one tone of each colour, and no marks that show spin */
    PHYS2D_DETAIL_SILHOUETTE = 2 /* no colours */
} phys2d_detail;

/* All zeros, as PHYS2D_INIT leaves it, is the default. */
typedef struct phys2d_style {
    size_t struct_size;
    int64_t backdrop; /* a phys2d_backdrop */
    int64_t detail;   /* a phys2d_detail */
    double top_speed; /* m/s; above 0, what can move takes phys2d_speed_color(speed / top_speed) */
} phys2d_style;

typedef enum phys2d_shape_kind {
    PHYS2D_SHAPE_DISC = 0,
    PHYS2D_SHAPE_POLYLINE = 1, /* with round ends and corners */
    PHYS2D_SHAPE_POLYGON = 2,  /* the same, closed; it may be concave */
    PHYS2D_SHAPE_TEXT = 3
} phys2d_shape_kind;

/* Only a disc or polygon has an inside to fill. */
typedef enum phys2d_fill {
    PHYS2D_FILL_SOLID = 0,
    PHYS2D_FILL_HOLLOW = 1,
    PHYS2D_FILL_DASHED = 2,   /* hollow, with a dashed line */
    PHYS2D_FILL_CHEQUERED = 3 /* a polyline too */
} phys2d_fill;

/* A part of the solid picture, for a program that draws in some other medium. */
typedef struct phys2d_shape {
    size_t struct_size;
    phys2d_id body;
    int64_t part;        /* with `body`, it names the same shape from tick to tick */
    int64_t kind;        /* a phys2d_shape_kind */
    int64_t fill;        /* a phys2d_fill */
    int64_t layer;       /* a higher layer covers a lower one */
    int64_t color;       /* 16 to 255, of a terminal's 256 */
    int64_t edge_color;  /* the same, to part it from a neighbour of its colour; or 0 */
    phys2d_vec position; /* m, of the centre of a disc or text, or else of the first point */
    double radius;       /* m, of a disc, or half the thickness of a line; it may be 0 */

    /* Point i is at position + (points[i] - points[0]), the difference turned by `angle`. */
    const phys2d_vec *points;
    size_t point_count;
    double angle;

    const char *text; /* UTF-8 */
} phys2d_shape;

/* *shape lasts until it returns. It must not change the world. */
typedef void phys2d_shape_visitor(void *context, const phys2d_shape *shape);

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

/* Applies to what is drawn next. Fails with PHYS2D_ERR_RANGE. */
PHYS2D_API phys2d_status phys2d_canvas_set_style(phys2d_canvas *canvas, const phys2d_style *style);

/* Empties every cell, and keeps the view and the style. */
PHYS2D_API void phys2d_canvas_clear(phys2d_canvas *canvas);

/* Fills *cell. Fails with PHYS2D_ERR_RANGE off the canvas. */
PHYS2D_API phys2d_status phys2d_canvas_cell(const phys2d_canvas *canvas, int column, int row,
                                            phys2d_cell *cell);

/* Writes a row as UTF-8 without its trailing spaces, as snprintf would: returns the whole length,
 * and ends what fits with a NUL. Four bytes a column and one more always suffice. Plain text has no
 * colours, so a solid picture gives its silhouette. */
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

/* One of a terminal's 256 colours, on a scale from blue at 0 to red at 1 and above. */
PHYS2D_API int phys2d_speed_color(double fraction);

/* Visits the shapes of the solid picture, body by body. `resolution` is the width of the thinnest
 * line that will be drawn, in metres: marks are sized by it. Fails with PHYS2D_ERR_RANGE. */
PHYS2D_API phys2d_status phys2d_world_shapes(const phys2d_world *world, const phys2d_style *style,
                                             double resolution, phys2d_shape_visitor *visit,
                                             void *context);

#ifdef __cplusplus
}
#endif

#endif
