/* The grid of cells, and reading it as characters. */
#include "raster/canvas.h"

#include "base/record.h"
#include "base/utf8.h"
#include "raster/appearance.h"
#include "raster/palette.h"
#include "raster/quantize.h"

#include <phys2d/body.h>

#include <stdlib.h>

#define COLOR_BITS 0xffU
#define EMPHASIS_BITS (PHYS2D_BOLD | PHYS2D_DIM | PHYS2D_REVERSE)

static const struct cell_size {
    int width, height; /* dots */
} cell_sizes[] = {
    [PHYS2D_BRAILLE] = {2, 4}, [PHYS2D_BLOCKS] = {1, 2},    [PHYS2D_ASCII] = {1, 1},
    [PHYS2D_HALVES] = {1, 2},  [PHYS2D_QUADRANTS] = {2, 2}, [PHYS2D_SEXTANTS] = {2, 3}};

phys2d_status phys2d_canvas_create(int columns, int rows, phys2d_glyphs glyphs,
                                   phys2d_canvas **canvas)
{
    if (!canvas || columns < 1 || columns > PHYS2D_MAX_CANVAS || rows < 1 ||
        rows > PHYS2D_MAX_CANVAS || (unsigned)glyphs > PHYS2D_SEXTANTS)
        return PHYS2D_ERR_RANGE;
    struct cell_size size = cell_sizes[glyphs];
    bool is_solid = glyphs >= PHYS2D_HALVES;
    size_t cells = (size_t)columns * (size_t)rows,
           dots = cells * (size_t)size.width * (size_t)size.height;
    size_t dot_bytes = is_solid ? dots * (sizeof(p2_pixel) + 1) : cells + dots;
    phys2d_canvas *made = calloc(1, sizeof *made + cells * sizeof *made->looks + dot_bytes);
    if (!made)
        return PHYS2D_ERR_MEMORY;

    *made = (phys2d_canvas){.columns = columns,
                            .rows = rows,
                            .glyphs = glyphs,
                            .cell_width = size.width,
                            .cell_height = size.height,
                            .width = columns * size.width,
                            .height = rows * size.height,
                            .dot_height = 2.0 * size.width / size.height,
                            .view = {sizeof made->view, {columns / 2.0, rows}, 1},
                            .style = PHYS2D_INIT(phys2d_style)};
    if (is_solid) {
        made->pixels = (p2_pixel *)(made->looks + cells);
        made->crossings = (uint8_t *)(made->pixels + dots);
    } else {
        made->dots = (uint8_t *)(made->looks + cells);
        made->crossings = made->dots + cells;
    }
    *canvas = made;
    return PHYS2D_OK;
}

void phys2d_canvas_destroy(phys2d_canvas *canvas)
{
    free(canvas);
}

phys2d_status phys2d_canvas_set_style(phys2d_canvas *canvas, const phys2d_style *style)
{
    phys2d_style checked;
    if (!canvas || !p2_read_style(style, &checked))
        return PHYS2D_ERR_RANGE;
    canvas->style = checked;
    return PHYS2D_OK;
}

void phys2d_canvas_clear(phys2d_canvas *canvas)
{
    size_t cells = (size_t)canvas->columns * (size_t)canvas->rows;
    memset(canvas->looks, 0, cells * sizeof *canvas->looks);
    if (canvas->pixels)
        memset(canvas->pixels, 0,
               (size_t)canvas->width * (size_t)canvas->height * sizeof(p2_pixel));
    else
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

/* The character of a cell where there are no colours. */
static uint32_t code_of(const phys2d_canvas *canvas, int column, int row)
{
    static const uint32_t blocks[] = {' ', 0x2580, 0x2584, 0x2588}; /* upper, lower, full */
    int cell = row * canvas->columns + column;
    uint32_t code = (uint32_t)(canvas->looks[cell] >> P2_CODE_SHIFT);
    if (code)
        return code;
    if (canvas->pixels)
        return p2_silhouette_of(canvas, column, row);
    unsigned dots = canvas->dots[cell];
    return dots && canvas->glyphs == PHYS2D_BRAILLE ? braille_of(dots) : blocks[dots];
}

/* Completes a cell of a solid picture. A character that the caller put hides the cell's pixels. The
 * letter of a sink or goal is printed on its body's colour, and gives way to what passes over it.
 */
static void read_pixels(const phys2d_canvas *canvas, int column, int row, phys2d_cell *cell)
{
    uint64_t look = canvas->looks[row * canvas->columns + column];
    int x = column * canvas->cell_width, y = row * canvas->cell_height + canvas->cell_height / 2;
    p2_pixel pixel = canvas->pixels[y * canvas->width + x];
    bool is_sign = look >> P2_LAYER_SHIFT == P2_LAYER_SIGN;
    uint8_t color = (uint8_t)pixel;
    if (look == 0 || (is_sign && pixel >> P2_PIXEL_LAYER_SHIFT >= P2_SHAPES_OUTLINE))
        *cell = p2_quantize_cell(canvas, column, row);
    else if (is_sign && color == cell->foreground)
        cell->emphasis |= PHYS2D_REVERSE;
    else if (is_sign && color != P2_FOREGROUND)
        cell->background = color;
}

phys2d_status phys2d_canvas_cell(const phys2d_canvas *canvas, int column, int row,
                                 phys2d_cell *cell)
{
    if (!canvas || column < 0 || column >= canvas->columns || row < 0 || row >= canvas->rows)
        return PHYS2D_ERR_RANGE;
    bool has_colors = canvas->style.detail != PHYS2D_DETAIL_SILHOUETTE;
    phys2d_cell found = PHYS2D_INIT(phys2d_cell);
    uint64_t look = canvas->looks[row * canvas->columns + column];
    unsigned ink = (uint16_t)look, color = ink & COLOR_BITS;
    uint8_t foreground = (uint8_t)(look >> P2_COLOR_SHIFT);
    found.code = code_of(canvas, column, row);
    found.color = has_colors && color <= PHYS2D_GREY ? color : 0;
    found.emphasis = ink & EMPHASIS_BITS;
    found.foreground = has_colors && foreground != P2_FOREGROUND ? foreground : 0;
    if (canvas->pixels && has_colors)
        read_pixels(canvas, column, row, &found);
    return p2_record_copy(cell, &found);
}

size_t phys2d_canvas_row(const phys2d_canvas *canvas, int row, char *text, size_t size)
{
    size_t length = 0, written = 0;
    int end = row >= 0 && row < canvas->rows ? canvas->columns : 0;
    while (end > 0 && code_of(canvas, end - 1, row) == ' ')
        end--;
    for (int column = 0; column < end; column++) {
        char bytes[P2_UTF8_MAX];
        size_t count = p2_utf8_encode(code_of(canvas, column, row), bytes);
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
