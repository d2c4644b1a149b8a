/* Cells as UTF-8 and the escape sequences of a terminal with 256 colours. */
#ifndef BATCH_ANSI_H
#define BATCH_ANSI_H

#include "batch/buffer.h"

#include <phys2d/raster.h>

/* The part of a phys2d_cell that shows on such a terminal. It has no padding. */
struct ansi_cell {
    uint32_t code;
    uint16_t emphasis;
    uint8_t foreground, background;
};

#define ANSI_BLANK ((struct ansi_cell){.code = ' '})

struct ansi_cell ansi_cell_at(const phys2d_canvas *canvas, int column, int row);

bool ansi_cells_equal(struct ansi_cell a, struct ansi_cell b);

/* Puts a cell. *current holds the terminal's colours and emphasis, so that only changes are sent.
 */
void ansi_put_cell(struct buffer *buffer, struct ansi_cell *current, struct ansi_cell cell);

/* Returns the terminal to its own colours. */
void ansi_reset(struct buffer *buffer, struct ansi_cell *current);

#endif
