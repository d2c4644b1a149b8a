/* The grid of cells, and reading it as characters. */
#include "raster/canvas.h"

#include "base/record.h"

#include <phys2d/body.h>

#include <stdlib.h>

#define COLOR_BITS 0xffU
#define EMPHASIS_BITS (PHYS2D_BOLD | PHYS2D_DIM | PHYS2D_REVERSE)

static const struct cell_format {
    int x_shift, y_shift;
    double dot_height;
} cell_formats[] = {
    [PHYS2D_BRAILLE] = {1, 2, 1}, [PHYS2D_BLOCKS] = {0, 1, 1}, [PHYS2D_ASCII] = {0, 0, 2}};

phys2d_status phys2d_canvas_create(int columns, int rows, phys2d_glyphs glyphs,
                                   phys2d_canvas **canvas)
{
    if (!canvas || columns < 1 || columns > PHYS2D_MAX_CANVAS || rows < 1 ||
        rows > PHYS2D_MAX_CANVAS || (unsigned)glyphs > PHYS2D_ASCII)
        return PHYS2D_ERR_RANGE;
    size_t cells = (size_t)columns * (size_t)rows;
    phys2d_canvas *made = calloc(1, sizeof *made + cells * (sizeof *made->looks + 1));
    if (!made)
        return PHYS2D_ERR_MEMORY;

    struct cell_format cell_format = cell_formats[glyphs];
    *made = (phys2d_canvas){.columns = columns,
                            .rows = rows,
                            .glyphs = glyphs,
                            .x_shift = cell_format.x_shift,
                            .y_shift = cell_format.y_shift,
                            .width = columns << cell_format.x_shift,
                            .height = rows << cell_format.y_shift,
                            .dot_height = cell_format.dot_height,
                            .view = {sizeof made->view, {columns / 2.0, rows}, 1},
                            .dots = (uint8_t *)(made->looks + cells)};
    *canvas = made;
    return PHYS2D_OK;
}

void phys2d_canvas_destroy(phys2d_canvas *canvas)
{
    free(canvas);
}

void phys2d_canvas_clear(phys2d_canvas *canvas)
{
    size_t cells = (size_t)canvas->columns * (size_t)canvas->rows;
    memset(canvas->looks, 0, cells * sizeof *canvas->looks);
    memset(canvas->dots, 0, cells);
}

/* Braille numbers the upper three dots of the left column, then of the right, then the lowest. */
static uint32_t braille_of(unsigned dots)
{
    static const uint8_t bits[] = {0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80};
    uint32_t code = 0x2800;
    for (unsigned i = 0; i < sizeof bits; i++)
        code |= (dots >> i & 1) * bits[i];
    return code;
}

static uint32_t code_of(const phys2d_canvas *canvas, size_t cell)
{
    static const uint32_t blocks[] = {' ', 0x2580, 0x2584, 0x2588}; /* upper, lower, full */
    uint32_t code = (uint32_t)(canvas->looks[cell] >> P2_CODE_SHIFT);
    unsigned dots = canvas->dots[cell];
    if (code)
        return code;
    return dots && canvas->glyphs == PHYS2D_BRAILLE ? braille_of(dots) : blocks[dots];
}

phys2d_status phys2d_canvas_cell(const phys2d_canvas *canvas, int column, int row,
                                 phys2d_cell *cell)
{
    if (!canvas || column < 0 || column >= canvas->columns || row < 0 || row >= canvas->rows)
        return PHYS2D_ERR_RANGE;
    size_t index = (size_t)row * (size_t)canvas->columns + (size_t)column;
    unsigned ink = (uint16_t)canvas->looks[index], color = ink & COLOR_BITS;
    phys2d_cell found = {sizeof found, code_of(canvas, index), color <= PHYS2D_GREY ? color : 0,
                         ink & EMPHASIS_BITS};
    return p2_record_copy(cell, &found);
}

static size_t encode_utf8(uint32_t code, unsigned char bytes[4])
{
    static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (unsigned char)(0x80 | (code & 0x3f));
    bytes[0] = (unsigned char)(leads[length] | code);
    return length;
}

size_t phys2d_canvas_row(const phys2d_canvas *canvas, int row, char *text, size_t size)
{
    size_t first = 0, end = 0, length = 0, written = 0;
    if (row >= 0 && row < canvas->rows) {
        first = (size_t)row * (size_t)canvas->columns;
        end = first + (size_t)canvas->columns;
    }
    while (end > first && code_of(canvas, end - 1) == ' ')
        end--;
    for (size_t cell = first; cell < end; cell++) {
        unsigned char bytes[4];
        size_t count = encode_utf8(code_of(canvas, cell), bytes);
        length += count;
        if (length < size) {
            memcpy(text + written, bytes, count);
            written = length;
        }
    }
    if (size > 0)
        text[written] = '\0';
    return length;
}
