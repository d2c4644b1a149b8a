#include "batch/cast.h"

#include <stdlib.h>
#include <string.h>

static void put_header(struct cast *cast)
{
    buffer_printf(&cast->file, "{\"version\":2,\"width\":%d,\"height\":%d,\"title\":\"",
                  cast->columns, cast->rows);
    buffer_put_json(&cast->file, cast->title, strlen(cast->title));
    buffer_put_text(&cast->file, "\"}\n");
}

/* Frees the output. */
static phys2d_status put_event(struct cast *cast, struct buffer *output)
{
    buffer_printf(&cast->file, "[%.5f,\"o\",\"", cast->time);
    buffer_put_json(&cast->file, output->bytes, output->size);
    buffer_put_text(&cast->file, "\"]\n");
    phys2d_status status = output->status != PHYS2D_OK ? output->status : cast->file.status;
    buffer_free(output);
    return status;
}

static void put_changes(struct cast *cast, const phys2d_canvas *canvas, int row,
                        struct buffer *output)
{
    int cursor = -1; /* its column, once it is in this row */
    for (int column = 0; column < cast->columns; column++) {
        struct ansi_cell cell = ansi_cell_at(canvas, column, row);
        struct ansi_cell *shown = &cast->shown[row * cast->columns + column];
        if (ansi_cells_equal(cell, *shown))
            continue;
        if (cursor < 0)
            buffer_printf(output, "\033[%d;%dH", row + 1, column + 1);
        else if (cursor < column)
            buffer_printf(output, "\033[%dC", column - cursor);
        ansi_put_cell(output, &cast->current, cell);
        *shown = cell;
        cursor = column + 1;
    }
}

phys2d_status cast_add_frame(struct cast *cast, const phys2d_canvas *canvas, double time)
{
    struct buffer output = {0};
    if (!cast->shown) {
        size_t cells = (size_t)cast->columns * (size_t)cast->rows;
        cast->shown = calloc(cells, sizeof *cast->shown);
        if (!cast->shown)
            return PHYS2D_ERR_MEMORY;
        for (size_t i = 0; i < cells; i++)
            cast->shown[i] = ANSI_BLANK;
        cast->current = ANSI_BLANK;
        put_header(cast);
        buffer_put_text(&output, "\033[0m\033[2J\033[?25l"); /* clear, and hide the cursor */
    }
    for (int row = 0; row < cast->rows; row++)
        put_changes(cast, canvas, row, &output);
    cast->time = time;
    return put_event(cast, &output);
}

phys2d_status cast_finish(struct cast *cast)
{
    struct buffer output = {0};
    ansi_reset(&output, &cast->current);
    buffer_printf(&output, "\033[%d;%dH\033[?25h", cast->rows, cast->columns);
    return put_event(cast, &output);
}

void cast_free(struct cast *cast)
{
    free(cast->shown);
    buffer_free(&cast->file);
}
