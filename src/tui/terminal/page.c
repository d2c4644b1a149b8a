#include "page.h"

#include "text_width.h"

#include <stdlib.h>
#include <string.h>

bool page_resize(struct page *page, int columns, int rows)
{
    struct cell *cells = calloc((size_t)columns * (size_t)rows, sizeof *cells);
    if (!cells)
        return false;
    free(page->cells);
    page->cells = cells;
    page->columns = columns;
    page->rows = rows;
    page_clear(page);
    return true;
}

void page_clear(struct page *page)
{
    for (int i = 0; i < page->columns * page->rows; i++)
        page->cells[i] = (struct cell){.code = ' '};
    page->cursor_row = -1;
}

void page_free(struct page *page)
{
    free(page->cells);
    page->cells = NULL;
}

const char *page_glyph(const struct page *page, const char *rich, const char *plain)
{
    return page->glyphs == PHYS2D_ASCII || page->glyphs == PHYS2D_BLOCKS ? plain : rich;
}

static struct cell *cell_at(struct page *page, int column, int row)
{
    bool inside = box_holds((struct box){0, 0, page->columns, page->rows}, column, row);
    return inside ? &page->cells[row * page->columns + column] : NULL;
}

/* Covering one half of a wide character blanks the other. */
static void clear_cell(struct page *page, int column, int row)
{
    struct cell *cell = cell_at(page, column, row), *next = cell_at(page, column + 1, row);
    if (cell->code == 0)
        cell[-1] = (struct cell){.code = ' ', .ink = cell->ink, .is_text = true};
    else if (next && next->code == 0)
        next->code = ' ';
    cell->code = ' ';
}

static void put(struct page *page, int column, int row, uint32_t code, unsigned ink)
{
    int width = character_width(code);
    if (!cell_at(page, column, row) || !cell_at(page, column + width - 1, row))
        return;
    for (int i = 0; i < width; i++)
        clear_cell(page, column + i, row);
    for (int i = 0; i < width; i++)
        *cell_at(page, column + i, row) = (struct cell){
            .code = i == 0 ? showable(code) : 0, .ink = (uint16_t)ink, .is_text = true};
}

static void add_mark(struct cell *cell, uint32_t code)
{
    if (cell && cell->code == 0)
        cell--;
    for (int i = 0; cell && i < MAX_MARKS; i++)
        if (cell->marks[i] == 0) {
            cell->marks[i] = code;
            return;
        }
}

void page_fill(struct page *page, struct box box, const char *character, unsigned ink)
{
    uint32_t code = p2_utf8_decode(&character, SIZE_MAX);
    for (int row = 0; row < box.rows; row++)
        for (int column = 0; column < box.columns; column++)
            put(page, box.left + column, box.top + row, code, ink);
}

/* The end of the longest start of the text that fits. */
static const char *fitting_end(const char *text, int columns)
{
    for (const char *next = text; *text; text = next)
        if ((columns -= character_width(p2_utf8_decode(&next, SIZE_MAX))) < 0)
            break;
    return text;
}

static int write_part(struct page *page, int left, int row, const char *text, const char *end,
                      unsigned ink)
{
    int used = 0;
    while (text < end) {
        uint32_t code = p2_utf8_decode(&text, SIZE_MAX);
        int width = character_width(code);
        if (width > 0)
            put(page, left + used, row, code, ink);
        else if (used > 0)
            add_mark(cell_at(page, left + used - 1, row), code);
        used += width;
    }
    return used;
}

int page_write(struct page *page, int left, int row, int columns, const char *text, unsigned ink)
{
    const char *end = fitting_end(text, columns);
    const char *ellipsis = page_glyph(page, "…", "...");
    int ellipsis_width = text_width(ellipsis, SIZE_MAX);
    if (*end == '\0' || columns <= ellipsis_width)
        return write_part(page, left, row, text, end, ink);
    int used = write_part(page, left, row, text, fitting_end(text, columns - ellipsis_width), ink);
    return used + write_part(page, left + used, row, ellipsis, strchr(ellipsis, '\0'), ink);
}

/* Where a row of wrapped text ends. It takes at least one character, so that wrapping ends. */
static const char *row_end(const char *text, int columns)
{
    const char *end = fitting_end(text, columns);
    if (*end == '\0')
        return end;
    for (const char *space = end; space > text; space--)
        if (*space == ' ')
            return space;
    if (end == text)
        p2_utf8_decode(&end, SIZE_MAX);
    return end;
}

static const char *next_row(const char *text, int columns)
{
    const char *end = row_end(text, columns);
    return end + strspn(end, " ");
}

int page_wrap(struct page *page, struct box box, const char *text, unsigned ink)
{
    int row = 0;
    for (; row < box.rows && *text; row++, text = next_row(text, box.columns)) {
        page_fill(page, (struct box){box.left, box.top + row, box.columns, 1}, " ",
                  ink & PHYS2D_REVERSE ? ink : 0);
        if (row == box.rows - 1)
            page_write(page, box.left, box.top + row, box.columns, text, ink);
        else
            write_part(page, box.left, box.top + row, text, row_end(text, box.columns), ink);
    }
    return row;
}

int wrapped_rows(const char *text, int columns)
{
    int rows = 0;
    for (; *text; text = next_row(text, columns))
        rows++;
    return rows;
}

void page_picture(struct page *page, struct box box, const phys2d_canvas *canvas, bool colored)
{
    phys2d_cell drawn = PHYS2D_INIT(phys2d_cell);
    for (int row = 0; row < box.rows; row++)
        for (int column = 0; column < box.columns; column++) {
            struct cell *cell = cell_at(page, box.left + column, box.top + row);
            if (!cell || phys2d_canvas_cell(canvas, column, row, &drawn) != PHYS2D_OK)
                continue;
            *cell = (struct cell){.code = (uint32_t)drawn.code, .ink = (uint16_t)drawn.emphasis};
            if (!colored && !(drawn.emphasis & PHYS2D_BOLD))
                continue;
            cell->ink |= (uint16_t)drawn.color;
            cell->foreground = (uint8_t)drawn.foreground;
            cell->background = (uint8_t)drawn.background;
        }
}

void page_swatch(struct page *page, int column, int row, int color)
{
    put(page, column, row, ' ', 0);
    if (cell_at(page, column, row))
        cell_at(page, column, row)->background = (uint8_t)color;
}

phys2d_canvas *cached_canvas_fit(struct cached_canvas *cached_canvas, struct box box,
                                 phys2d_glyphs glyphs)
{
    if (cached_canvas->canvas && cached_canvas->columns == box.columns &&
        cached_canvas->rows == box.rows && cached_canvas->glyphs == glyphs)
        return cached_canvas->canvas;
    phys2d_canvas_destroy(cached_canvas->canvas);
    *cached_canvas = (struct cached_canvas){NULL, box.columns, box.rows, glyphs};
    (void)phys2d_canvas_create(box.columns, box.rows, glyphs, &cached_canvas->canvas);
    return cached_canvas->canvas;
}
