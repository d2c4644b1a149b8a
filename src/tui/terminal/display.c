#define NCURSES_WIDECHAR 1
#include "display.h"

#include <curses.h>
#include <stdlib.h>

/* Bytes on the wire, near enough: flow control counts in the same units. */
enum { ASCII_COST = 1, UNICODE_COST = 3, MOVE_COST = 6, JUMP_COST = 9, INK_COST = 9 };

/* Cells. Curses writes so short a gap again, inks and all, rather than move over it. */
enum { LONGEST_REWRITTEN_GAP = 5 };

enum { COLOR_BITS = 0xff, OWN_COLOR = -1 };

/* Each colour among 8, and among 256. The plain blue is lost on black and the plain yellow on
 * white, so those take middle tones; white is the terminal's own foreground. */
static const short palette[][2] = {
    [PHYS2D_RED] = {COLOR_RED, COLOR_RED},
    [PHYS2D_GREEN] = {COLOR_GREEN, COLOR_GREEN},
    [PHYS2D_YELLOW] = {COLOR_YELLOW, 178},
    [PHYS2D_BLUE] = {COLOR_BLUE, 33},
    [PHYS2D_MAGENTA] = {COLOR_MAGENTA, COLOR_MAGENTA},
    [PHYS2D_CYAN] = {COLOR_CYAN, COLOR_CYAN},
    [PHYS2D_WHITE] = {OWN_COLOR, OWN_COLOR},
    [PHYS2D_GREY] = {OWN_COLOR, 244},
};

/* A packet on its way: where the terminal's cursor will be, in what ink, and the cost so far. */
struct pen {
    int position;
    unsigned ink;
    double cost;
};

void display_start(struct display *display)
{
    const char *refused = getenv("NO_COLOR");
    display->colors = !(refused && *refused) && has_colors() && start_color() == OK &&
                      COLORS >= 8 && use_default_colors() == OK;
    for (short color = PHYS2D_RED; display->colors && color <= PHYS2D_GREY; color++)
        init_pair(color, palette[color][COLORS == 256], OWN_COLOR);
}

bool display_reset(struct display *display, int columns, int rows)
{
    display->next_row = 0;
    if (!page_resize(&display->shown, columns, rows) || resize_term(rows, columns) == ERR)
        return false;
    clear();
    return true;
}

static attr_t attributes_of(unsigned ink)
{
    return (ink & PHYS2D_BOLD ? A_BOLD : 0) | (ink & PHYS2D_DIM ? A_DIM : 0) |
           (ink & PHYS2D_REVERSE ? A_REVERSE : 0);
}

static bool look_alike(const struct cell *a, const struct cell *b)
{
    return a->code == b->code && a->ink == b->ink && a->marks[0] == b->marks[0] &&
           a->marks[1] == b->marks[1];
}

static void charge_cell(struct pen *pen, const struct cell *cell)
{
    pen->cost += cell->code < 0x80 ? ASCII_COST : UNICODE_COST;
    pen->cost += cell->ink != pen->ink ? INK_COST : 0;
    pen->ink = cell->ink;
}

/* For getting to a cell of what is shown, and writing it. */
static void charge(struct pen *pen, const struct page *shown, int position)
{
    int gap = position - pen->position;
    if (gap < 0 || gap >= position % shown->columns)
        pen->cost += JUMP_COST;
    else if (gap > LONGEST_REWRITTEN_GAP)
        pen->cost += MOVE_COST;
    else
        for (int between = pen->position; between < position; between++)
            charge_cell(pen, &shown->cells[between]);
    charge_cell(pen, &shown->cells[position]);
    pen->position = position + 1;
}

static void send_row(struct display *display, const struct page *page, int row, bool only_text,
                     struct pen *pen)
{
    for (int column = 0; column < page->columns; column++) {
        int position = row * page->columns + column;
        struct cell cell = page->cells[position];
        if (!display->colors)
            cell.ink &= (uint16_t)~COLOR_BITS;
        if ((only_text && !cell.is_text) || look_alike(&cell, &display->shown.cells[position]))
            continue;
        display->shown.cells[position] = cell;
        if (cell.code == 0)
            continue;
        wchar_t text[] = {(wchar_t)cell.code, (wchar_t)cell.marks[0], (wchar_t)cell.marks[1], 0};
        cchar_t character;
        setcchar(&character, text, attributes_of(cell.ink), (short)(cell.ink & COLOR_BITS), NULL);
        mvadd_wch(row, column, &character);
        charge(pen, &display->shown, position);
    }
}

static void place_cursor(struct page *shown, const struct page *page, struct pen *pen)
{
    bool visible = page->cursor_row >= 0;
    if (page->cursor_row != shown->cursor_row || page->cursor_column != shown->cursor_column) {
        curs_set(visible);
        pen->cost += MOVE_COST;
    }
    shown->cursor_row = page->cursor_row;
    shown->cursor_column = page->cursor_column;
    leaveok(stdscr, !visible);
    if (visible)
        move(page->cursor_row, page->cursor_column);
}

double display_send(struct display *display, const struct page *page, double budget)
{
    struct pen pen = {.position = -1};
    for (int row = 0; row < page->rows; row++)
        send_row(display, page, row, true, &pen);

    double text_cost = pen.cost;
    int rows_left = page->rows;
    for (; rows_left > 0 && (pen.cost < budget || pen.cost == text_cost); rows_left--) {
        send_row(display, page, display->next_row, false, &pen);
        display->next_row = (display->next_row + 1) % page->rows;
    }
    display->behind = rows_left > 0;

    place_cursor(&display->shown, page, &pen);
    if (pen.cost > 0)
        refresh();
    return pen.cost;
}
