/* A film as asciicast v2: a line of JSON for the header, then a line for each frame, which redraws
 * the cells that have changed. */
#ifndef BATCH_CAST_H
#define BATCH_CAST_H

#include "batch/ansi.h"

enum { MIN_FRAME_BYTES = sizeof "[0.00000,\"o\",\"\"]" }; /* of one in which nothing changes */

/* Set the first three, and zero the rest. */
struct cast {
    int columns, rows;
    const char *title;
    struct ansi_cell *shown; /* NULL before the first frame */
    struct ansi_cell current;
    double time; /* s, of the last frame */
    struct buffer file;
};

phys2d_status cast_add_frame(struct cast *cast, const phys2d_canvas *canvas, double time);

/* Completes cast->file, leaving the terminal as it was found. */
phys2d_status cast_finish(struct cast *cast);

void cast_free(struct cast *cast);

#endif
