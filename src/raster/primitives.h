/* Lines, round shapes and polygons, in dots. However large a shape, its cost is bounded by the
 * canvas. */
#ifndef P2_PRIMITIVES_H
#define P2_PRIMITIVES_H

#include "raster/canvas.h"

/* The dots from first to last along a row or column; none if first > last. */
struct p2_dot_run {
    int first, last;
};

enum p2_fill { P2_HOLLOW, P2_SHADED, P2_FILLED };

void p2_draw_dot(const struct p2_pen *pen, vec dot, char ascii);

/* Puts a character in the dot's cell, in place of its dots. */
void p2_draw_sign(const struct p2_pen *pen, vec dot, uint32_t code);

void p2_draw_line(const struct p2_pen *pen, vec a, vec b);

/* Radii are in dot widths. A disc is a whole number of dots across and centred to suit, so that it
 * is symmetric and keeps its shape as it moves. Returns that centre. */
vec p2_draw_disc(const struct p2_pen *pen, vec centre, double radius, enum p2_fill fill);

/* All that lies within a radius of a segment. */
void p2_draw_capsule(const struct p2_pen *pen, vec a, vec b, double radius, enum p2_fill fill);

/* Fills a polygon: flag each of its edges, then fill within their bounds. */
void p2_flag_edge(phys2d_canvas *canvas, vec a, vec b);
void p2_fill_flagged(const struct p2_pen *pen, struct p2_aabb bounds, enum p2_fill fill);

#endif
