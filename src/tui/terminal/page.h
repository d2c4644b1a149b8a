/* A page: what the screen should show, as cells. Everything is drawn here, and display.c sends the
 * difference. Only showable characters get in, so no text can reach the terminal as a command. */
#ifndef TUI_PAGE_H
#define TUI_PAGE_H

#include "tui/basics.h"

enum { MAX_MARKS = 2 }; /* combining characters on one cell */

struct cell {
    uint32_t code; /* 0 in the right half of a wide character */
    uint32_t marks[MAX_MARKS];
    uint16_t ink;                   /* as the canvas's: a phys2d_color and emphasis */
    uint8_t foreground, background; /* among 256 colours, or 0 for the ink's and the terminal's */
    bool is_text;                   /* on a slow link, text overtakes the picture */
};

struct box {
    int left, top, columns, rows;
};

struct page {
    int columns, rows;
    struct cell *cells;
    int cursor_column, cursor_row; /* the row is -1 for no cursor */
    phys2d_glyphs glyphs;
};

/* Also clears it. False, with the page as it was, if memory runs out. */
bool page_resize(struct page *page, int columns, int rows);
void page_clear(struct page *page);
void page_free(struct page *page);

/* The Unicode text where the font can be trusted to have it, and otherwise the ASCII. */
const char *page_glyph(const struct page *page, const char *rich, const char *plain);

void page_fill(struct page *page, struct box box, const char *character, unsigned ink);

/* Writes in at most `columns`, ending in an ellipsis if it is cut. Returns the columns used. */
int page_write(struct page *page, int left, int row, int columns, const char *text, unsigned ink);

/* Writes over as many of the box's rows as it needs, breaking at spaces. Returns how many. */
int page_wrap(struct page *page, struct box box, const char *text, unsigned ink);

/* How many rows that would take. */
int wrapped_rows(const char *text, int columns);

/* Without `colored`, only what is bold keeps its colour: colours cost as many bytes as shapes. */
void page_picture(struct page *page, struct box box, const phys2d_canvas *canvas, bool colored);

/* Fills a cell with one of 256 colours. */
void page_swatch(struct page *page, int column, int row, int color);

/* A canvas that is made again only when its size or glyphs change. */
struct cached_canvas {
    phys2d_canvas *canvas;
    int columns, rows;
    phys2d_glyphs glyphs;
};

/* Its canvas, at the size of a box; NULL if that is empty or memory runs out. */
phys2d_canvas *cached_canvas_fit(struct cached_canvas *cached_canvas, struct box box,
                                 phys2d_glyphs glyphs);

static inline bool box_holds(struct box box, int column, int row)
{
    return column >= box.left && column < box.left + box.columns && row >= box.top &&
           row < box.top + box.rows;
}

#endif
