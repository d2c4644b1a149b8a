#include "batch/ansi.h"

#include "base/utf8.h"

#include <string.h>

enum { SGR_FOREGROUND = 38, SGR_BACKGROUND = 48 }; /* one more is the terminal's own */

struct ansi_cell ansi_cell_at(const phys2d_canvas *canvas, int column, int row)
{
    phys2d_cell cell = PHYS2D_INIT(phys2d_cell);
    (void)phys2d_canvas_cell(canvas, column, row, &cell);
    return (struct ansi_cell){(uint32_t)cell.code, (uint16_t)cell.emphasis,
                              (uint8_t)cell.foreground, (uint8_t)cell.background};
}

bool ansi_cells_equal(struct ansi_cell a, struct ansi_cell b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

void ansi_reset(struct buffer *buffer, struct ansi_cell *current)
{
    if (!ansi_cells_equal(*current, ANSI_BLANK))
        buffer_put_text(buffer, "\033[0m");
    *current = ANSI_BLANK;
}

static void set_color(struct buffer *buffer, int parameter, uint8_t *current, uint8_t color)
{
    if (color != *current && color)
        buffer_printf(buffer, "\033[%d;5;%dm", parameter, color);
    else if (color != *current)
        buffer_printf(buffer, "\033[%dm", parameter + 1);
    *current = color;
}

void ansi_put_cell(struct buffer *buffer, struct ansi_cell *current, struct ansi_cell cell)
{
    if (cell.emphasis != current->emphasis) {
        buffer_printf(buffer, "\033[0%s%s%sm", cell.emphasis & PHYS2D_BOLD ? ";1" : "",
                      cell.emphasis & PHYS2D_DIM ? ";2" : "",
                      cell.emphasis & PHYS2D_REVERSE ? ";7" : "");
        *current = (struct ansi_cell){.code = ' ', .emphasis = cell.emphasis};
    }
    if (cell.code != ' ' || cell.emphasis)
        set_color(buffer, SGR_FOREGROUND, &current->foreground, cell.foreground);
    set_color(buffer, SGR_BACKGROUND, &current->background, cell.background);
    char bytes[P2_UTF8_MAX];
    buffer_put(buffer, bytes, p2_utf8_encode(cell.code, bytes));
}
