/* What a canvas holds, and the pen that marks it.
 *
 * Drawing works in dots: x counts them from the left edge and y from the top. Line art keeps a bit
 * for each dot and an ink for each cell. A solid picture keeps a pixel for each dot, and is reduced
 * to two colours a cell only when a cell is read. */
#ifndef P2_CANVAS_H
#define P2_CANVAS_H

#include "geometry/vec.h"

#include <phys2d/raster.h>

/* Where bodies share a cell, the one in the higher layer decides its character and ink. So a
 * picture does not depend on the order of the bodies, nor flicker as that order changes. */
enum p2_layer {
    P2_LAYER_CALLER, /* the caller's own drawing: it covers all but glyphs, and yields to all */
    P2_LAYER_SENSOR,
    P2_LAYER_WALL,
    P2_LAYER_OUTLINE,
    P2_LAYER_SIGN, /* the letter on a sink or goal */
    P2_LAYER_LINK,
    P2_LAYER_BALL,
    P2_LAYER_SELECTED,
    P2_LAYER_GLYPH
};

enum p2_stroke { P2_SOLID, P2_DOTTED, P2_ZIGZAG, P2_DASHED, P2_SPARSE, P2_ERASER };

/* From its top bits down, a pixel packs a shape's layer (7 bits), a hash of its body (9), its edge
 * colour (8) and its colour (8). The greater of two pixels wins a dot, and 0 is an empty one. The
 * caller's own drawing is in layer 0, and overwrites whatever is there. */
typedef uint32_t p2_pixel;
enum { P2_EDGE_SHIFT = 8, P2_BODY_SHIFT = 16, P2_PIXEL_LAYER_SHIFT = 25 };

struct p2_pen {
    phys2d_canvas *canvas;
    enum p2_layer layer;
    enum p2_stroke stroke;
    unsigned ink;
    uint8_t color;  /* of the 256, or P2_FOREGROUND */
    p2_pixel pixel; /* for a solid picture */
};

/* From its top bits down, a cell's look packs a layer, a character (0 to show the dots), one of the
 * 256 colours and an ink. */
enum { P2_COLOR_SHIFT = 16, P2_CODE_SHIFT = 24, P2_LAYER_SHIFT = 56 };

struct phys2d_canvas {
    int columns, rows;
    phys2d_glyphs glyphs;
    int cell_width, cell_height; /* dots */
    int width, height;           /* dots */
    double dot_height;           /* over a dot's width */
    phys2d_view view;
    phys2d_style style;
    uint8_t *dots;      /* line art: for each cell, a bit for each dot, row by row */
    p2_pixel *pixels;   /* solid: for each dot, row by row; NULL for line art */
    uint8_t *crossings; /* for each dot; zero except while a polygon is being filled */
    uint64_t looks[];
};

/* The cell that holds a dot, which must be on the canvas, and the dot's bit there. */
static inline int p2_cell_of(const phys2d_canvas *canvas, int x, int y)
{
    return y / canvas->cell_height * canvas->columns + x / canvas->cell_width;
}

static inline unsigned p2_bit_of(const phys2d_canvas *canvas, int x, int y)
{
    return 1U << (y % canvas->cell_height * canvas->cell_width + x % canvas->cell_width);
}

/* For line art. */
static inline bool p2_has_dot(const phys2d_canvas *canvas, int x, int y)
{
    return canvas->dots[p2_cell_of(canvas, x, y)] & p2_bit_of(canvas, x, y);
}

/* Gives the cell of a dot, which must be on the canvas, the pen's ink and a character or 0. */
static inline int p2_mark_cell(const struct p2_pen *pen, int x, int y, uint32_t code)
{
    phys2d_canvas *canvas = pen->canvas;
    int cell = p2_cell_of(canvas, x, y);
    uint64_t old = canvas->looks[cell];
    uint64_t look = (uint64_t)pen->layer << P2_LAYER_SHIFT | (uint64_t)code << P2_CODE_SHIFT |
                    (uint64_t)pen->color << P2_COLOR_SHIFT | (uint16_t)pen->ink;
    bool covers = pen->layer == P2_LAYER_CALLER ? old >> P2_LAYER_SHIFT < P2_LAYER_GLYPH
                                                : pen->layer == P2_LAYER_GLYPH || look > old;
    canvas->looks[cell] = covers ? look : old;
    return cell;
}

/* Sets a dot, which must be on the canvas. On an ASCII canvas the character stands for it. */
static inline void p2_plot(const struct p2_pen *pen, int x, int y, char ascii)
{
    phys2d_canvas *canvas = pen->canvas;
    if (canvas->pixels) {
        p2_pixel *pixel = &canvas->pixels[y * canvas->width + x];
        if (pen->pixel > *pixel || pen->pixel >> P2_PIXEL_LAYER_SHIFT == 0)
            *pixel = pen->pixel;
        return;
    }
    int cell = p2_mark_cell(pen, x, y, canvas->glyphs == PHYS2D_ASCII ? (uint32_t)ascii : 0);
    unsigned bit = p2_bit_of(canvas, x, y), old = canvas->dots[cell];
    canvas->dots[cell] = (uint8_t)(pen->stroke == P2_ERASER ? old & ~bit : old | bit);
}

/* Whether the stroke's pattern has a dot at this distance along a line, in dots. */
static inline bool p2_pen_is_down(const struct p2_pen *pen, int along)
{
    bool is_fine = pen->canvas->glyphs == PHYS2D_BRAILLE;
    switch (pen->stroke) {
    case P2_DOTTED:
        return pen->canvas->glyphs == PHYS2D_ASCII || along % 2 == 0;
    case P2_DASHED:
        return is_fine ? along % 4 < 3 : along % 3 < 2;
    case P2_SPARSE:
        return along % (is_fine ? 4 : 3) == 0;
    default:
        return true;
    }
}

/* Whether shading sets a dot. It is a chessboard, whose squares in a solid picture are a column
 * wide and about as high. */
static inline bool p2_is_shaded(const phys2d_canvas *canvas, int x, int y)
{
    if (canvas->pixels)
        return (x / canvas->cell_width + (canvas->cell_height == 3 ? y / 2 : y)) % 2 == 0;
    return (x + y) % 2 == 0;
}

static inline bool p2_is_on_canvas(const phys2d_canvas *canvas, vec dot)
{
    return dot.x >= 0 && dot.x < canvas->width && dot.y >= 0 && dot.y < canvas->height;
}

/* Rounds down. NaN, and what is far off any canvas, is clamped to just outside the largest. */
static inline int p2_dot_index(double place)
{
    enum { MARGIN = 4, FAR = 4 * PHYS2D_MAX_CANVAS + MARGIN };
    return (int)(p2_clamp(place, -MARGIN, FAR) + MARGIN) - MARGIN;
}

/* A point of the world, and a length across it, in dots. */
vec p2_to_dots(const phys2d_canvas *canvas, vec point);

static inline double p2_length_in_dots(const phys2d_canvas *canvas, double metres)
{
    return metres / canvas->view.scale * canvas->cell_width;
}

#endif
