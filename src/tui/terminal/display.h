/* Brings the screen up to date with a page, through curses, as far as a budget of bytes allows.
 * Text goes first and whole. The picture follows row by row, and goes on next time from where it
 * stopped, so that on a slow link a key's effect never waits behind a whole frame. */
#ifndef TUI_DISPLAY_H
#define TUI_DISPLAY_H

#include "page.h"

struct display {
    struct page shown;
    int next_row;
    bool behind; /* the budget ran out before the page did */
    bool colors;
};

/* Call once curses has started. */
void display_start(struct display *display);

/* Blanks the screen, at a new size. False if memory runs out. */
bool display_reset(struct display *display, int columns, int rows);

/* The page must have the display's size. Returns about how many bytes were sent. */
double display_send(struct display *display, const struct page *page, double budget);

#endif
