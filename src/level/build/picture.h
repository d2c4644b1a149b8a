/* The ASCII art of a map statement: measuring it, and tracing its characters into a lattice. */
#ifndef P2_PICTURE_H
#define P2_PICTURE_H

#include "level/build/lattice.h"
#include "level/build/spawn.h"
#include "level/read/lines.h"

struct p2_picture {
    struct p2_lines lines; /* at the map statement */
    size_t last_line;      /* of its end */
    size_t columns, rows;
    uint32_t *cells; /* code points, from the top left; NULL until loaded */
};

/* Measures the map whose statement is the present line, and moves to its end. */
bool p2_picture_measure(struct p2_picture *picture, struct p2_lines *lines,
                        struct p2_report *report);

/* Fills the cells, which the caller frees, and reports any character that means nothing. */
bool p2_picture_load(struct p2_picture *picture, struct p2_report *report);

/* Draws the picture's lines and the outlines of its blocks, joined. */
void p2_picture_trace(const struct p2_picture *picture, struct p2_lattice *lattice);

static inline struct p2_lattice_point p2_cell_centre(const struct p2_picture *picture, size_t cell)
{
    return (struct p2_lattice_point){(int)(cell % picture->columns) * 2 + 1,
                                     (int)(picture->rows - cell / picture->columns) * 2 - 1};
}

#endif
