/* Brings the screen up to date with a page, as far as a budget of bytes allows. Text goes first and
 * whole. The picture follows row by row, and goes on next time from where it stopped, so that on a
 * slow link a key's effect never waits behind a whole frame. Curses' own screen update is not used:
 * it takes no budget, and does not say how many bytes it sent. */
#ifndef TUI_DISPLAY_H
#define TUI_DISPLAY_H

#include "page.h"
#include "terminfo.h"

struct display {
    struct terminfo terminfo;
    int colors; /* 0, 8 or 256: how many are in use */
    phys2d_backdrop backdrop;
    bool glyphs_overhang; /* a block glyph may paint a sliver of the cells beside it */
    struct page shown;
    struct cell pen; /* the colours and emphasis that the terminal is set to */
    int position;    /* of the terminal's cursor, as an index of a cell; -1 if it is not known */
    int next_row;
    bool behind;       /* the budget ran out before the page did */
    bool synchronized; /* the terminal has been asked to hold back its drawing */
};

/* Blanks the screen, at a new size. False if memory runs out. */
bool display_reset(struct display *display, int columns, int rows);

/* The page must have the display's size. Returns how many bytes it left in the output buffer. */
double display_send(struct display *display, const struct page *page, double budget);

#endif
