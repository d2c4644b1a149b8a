#include "display.h"

#include "text_width.h"

#include <string.h>

/* Cells. So short a gap is cheaper to write again than to move over. */
enum { LONGEST_REWRITTEN_GAP = 4 };

enum { FIRST_BLOCK = 0x2580, LAST_BLOCK = 0x259f }; /* Unicode's Block Elements */
enum { COLOR_BITS = 0xff, SGR_SIZE = 32 };

/* Between these a terminal shows nothing new, so a picture does not tear. Others ignore them. */
static const char begin_update[] = "\033[?2026h", end_update[] = "\033[?2026l";

static const struct cell blank = {.code = ' '};

/* The colours of text: among 8, among 256, and among 256 on a light background. 0 stands for the
 * terminal's own foreground. */
static const uint8_t palette[][3] = {
    [PHYS2D_RED] = {1, 203, 160}, [PHYS2D_GREEN] = {2, 35, 28},     [PHYS2D_YELLOW] = {3, 178, 136},
    [PHYS2D_BLUE] = {4, 33, 27},  [PHYS2D_MAGENTA] = {5, 170, 134}, [PHYS2D_CYAN] = {6, 38, 31},
    [PHYS2D_WHITE] = {0, 0, 0},   [PHYS2D_GREY] = {0, 244, 244},
};

bool display_reset(struct display *display, int columns, int rows)
{
    display->next_row = 0;
    display->position = -1;
    display->pen = blank;
    output_capability(CAP_PLAIN);
    output_capability(CAP_CLEAR);
    output_capability(CAP_HIDE_CURSOR);
    return page_resize(&display->shown, columns, rows);
}

static bool shows_foreground(const struct cell *cell)
{
    return cell->code != ' ' || (cell->ink & PHYS2D_REVERSE);
}

/* The cell in the terminal's own terms: `ink` keeps only the emphasis. */
static struct cell resolve(const struct display *display, struct cell cell)
{
    if (display->colors < 256)
        cell.foreground = cell.background = 0;
    int column = display->colors < 256 ? 0 : display->backdrop == PHYS2D_BACKDROP_LIGHT ? 2 : 1;
    if (display->colors > 0 && !cell.foreground)
        cell.foreground = palette[cell.ink & COLOR_BITS][column];
    cell.ink &= (uint16_t)~COLOR_BITS;
    if (!shows_foreground(&cell))
        cell.ink = cell.foreground = 0;
    return cell;
}

static bool look_alike(const struct cell *a, const struct cell *b)
{
    return a->code == b->code && a->ink == b->ink && a->foreground == b->foreground &&
           a->background == b->background && memcmp(a->marks, b->marks, sizeof a->marks) == 0;
}

static bool pen_suits(const struct cell *pen, const struct cell *cell)
{
    if (!shows_foreground(cell))
        return pen->background == cell->background && !(pen->ink & PHYS2D_REVERSE);
    return pen->ink == cell->ink && pen->foreground == cell->foreground &&
           pen->background == cell->background;
}

/* A parameter of Select Graphic Rendition: the layer is 3 for foreground and 4 for background. */
static void append_color(char parameters[SGR_SIZE], int layer, int color)
{
    append(parameters, SGR_SIZE, color ? ";%d8;5;%d" : ";%d9", layer, color);
}

static void set_pen(struct display *display, const struct cell *cell)
{
    struct cell *pen = &display->pen;
    if (pen_suits(pen, cell))
        return;
    if ((pen->ink & ~cell->ink) || (display->colors == 8 && pen->foreground && !cell->foreground)) {
        output_capability(CAP_PLAIN);
        *pen = blank;
    }
    if (cell->ink & ~pen->ink & PHYS2D_BOLD)
        output_capability(CAP_BOLD);
    if (cell->ink & ~pen->ink & PHYS2D_DIM)
        output_capability(CAP_DIM);
    if (cell->ink & ~pen->ink & PHYS2D_REVERSE)
        output_capability(CAP_REVERSE);

    char parameters[SGR_SIZE] = "";
    uint8_t foreground = shows_foreground(cell) ? cell->foreground : pen->foreground;
    if (foreground != pen->foreground && display->colors == 8)
        output_capability_with(CAP_FOREGROUND, foreground, 0);
    else if (foreground != pen->foreground)
        append_color(parameters, 3, foreground);
    if (cell->background != pen->background)
        append_color(parameters, 4, cell->background);
    if (parameters[0]) {
        output_text("\033[");
        output_text(parameters + 1);
        output_text("m");
    }
    *pen = *cell;
    pen->foreground = foreground;
}

static void write_character(uint32_t code)
{
    char bytes[P2_UTF8_MAX + 1] = "";
    p2_utf8_encode(code, bytes);
    output_text(bytes);
}

static bool is_cheap_to_rewrite(const struct display *display, int end)
{
    for (int i = display->position; i < end; i++) {
        const struct cell *cell = &display->shown.cells[i];
        if (i - display->position == LONGEST_REWRITTEN_GAP || cell->code == 0 || cell->code > '~' ||
            cell->marks[0] || !pen_suits(&display->pen, cell))
            return false;
    }
    return true;
}

static void move_to(struct display *display, int position)
{
    int columns = display->shown.columns, gap = position - display->position;
    bool is_ahead_in_row = display->position >= 0 && gap >= 0 && gap <= position % columns;
    if (is_ahead_in_row && is_cheap_to_rewrite(display, position))
        for (int i = display->position; i < position; i++)
            write_character(display->shown.cells[i].code);
    else if (!is_ahead_in_row || !output_capability_with(CAP_MOVE_RIGHT, gap, 0))
        output_capability_with(CAP_MOVE, position / columns, position % columns);
    display->position = position;
}

/* Terminals differ on where the cursor is after the last column. */
static void write_cell(struct display *display, int position, const struct cell *cell)
{
    const struct page *shown = &display->shown;
    int end = position + (cell->is_text ? character_width(cell->code) : 1);
    if (display->terminfo.last_cell_scrolls && end == shown->columns * shown->rows)
        return;
    move_to(display, position);
    set_pen(display, cell);
    write_character(cell->code);
    for (int i = 0; i < MAX_MARKS && cell->marks[i]; i++)
        write_character(cell->marks[i]);
    display->position = end % shown->columns ? end : -1;
}

static bool clear_cells(struct display *display, int start, int end)
{
    move_to(display, start);
    set_pen(display, &blank);
    if (!output_capability(CAP_CLEAR_ROW_END))
        return false;
    while (start < end)
        display->shown.cells[start++] = blank;
    return true;
}

/* A sliver outlasts the glyph that painted it, so the spaces beside a glyph that goes are sent
 * again. They are marked with a code that no cell has. */
static void mark_slivers(struct display *display, const struct page *page, int start, int end)
{
    struct cell *shown = display->shown.cells;
    for (int position = start; position < end; position++) {
        uint32_t code = shown[position].code;
        if (code < FIRST_BLOCK || code > LAST_BLOCK || code == page->cells[position].code)
            continue;
        if (position > start && shown[position - 1].code == ' ')
            shown[position - 1].code = UINT32_MAX;
        if (position + 1 < end && shown[position + 1].code == ' ')
            shown[position + 1].code = UINT32_MAX;
    }
}

static void send_row(struct display *display, const struct page *page, int row, bool only_text)
{
    int start = row * page->columns, end = start + page->columns, blank_from = end;
    while (blank_from > start && look_alike(&page->cells[blank_from - 1], &blank))
        blank_from--;
    if (display->glyphs_overhang)
        mark_slivers(display, page, start, end);
    for (int position = start; position < end; position++) {
        if (only_text && !page->cells[position].is_text)
            continue;
        struct cell cell = resolve(display, page->cells[position]);
        if (look_alike(&cell, &display->shown.cells[position]))
            continue;
        if (!only_text && !display->synchronized && display->colors == 256) {
            output_text(begin_update);
            display->synchronized = true;
        }
        if (position >= blank_from && clear_cells(display, position, end))
            return;
        display->shown.cells[position] = cell;
        if (cell.code != 0)
            write_cell(display, position, &cell);
    }
}

static void place_cursor(struct display *display, const struct page *page)
{
    bool visible = page->cursor_row >= 0;
    if (visible)
        move_to(display, page->cursor_row * page->columns + page->cursor_column);
    if (visible != (display->shown.cursor_row >= 0))
        output_capability(visible ? CAP_SHOW_CURSOR : CAP_HIDE_CURSOR);
    display->shown.cursor_row = page->cursor_row;
}

/* The picture gains at least one row, even if the text alone took the budget. */
double display_send(struct display *display, const struct page *page, double budget)
{
    double start = output_total();
    for (int row = 0; row < page->rows; row++)
        send_row(display, page, row, true);

    double limit = fmax(start + budget, output_total() + 1);
    int rows_left = page->rows;
    for (; rows_left > 0 && output_total() < limit; rows_left--) {
        send_row(display, page, display->next_row, false);
        display->next_row = (display->next_row + 1) % page->rows;
    }
    display->behind = rows_left > 0;

    place_cursor(display, page);
    if (display->synchronized)
        output_text(end_update);
    display->synchronized = false;
    return output_total() - start;
}
