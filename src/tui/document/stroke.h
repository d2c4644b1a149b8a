/* A line drawn with the mouse, and the smooth outline that it stands for. */
#ifndef TUI_STROKE_H
#define TUI_STROKE_H

#include "tui/basics.h"

enum { MAX_STROKE_POINTS = 512, STROKE_STATEMENT_SIZE = 4 * MAX_STROKE_POINTS * 48 };

struct stroke {
    phys2d_vec points[MAX_STROKE_POINTS];
    size_t count;
};

/* A stroke that is full first drops every other point. */
void stroke_add(struct stroke *stroke, phys2d_vec point);

/* Writes a segment for a straight stroke, a polygon for one that ends where it began, and otherwise
 * a chain. `column` is the width of a cell in metres. False if the stroke is too small. */
bool stroke_statement(const struct stroke *stroke, double column,
                      char statement[STROKE_STATEMENT_SIZE]);

#endif
