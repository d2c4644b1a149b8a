/* Buffered output to the terminal, in the sequences that terminfo gives for it. It has a file to
 * itself because <term.h> makes macros of everyday words, such as `columns` and `lines`. */
#ifndef TUI_TERMINFO_H
#define TUI_TERMINFO_H

#include <stdbool.h>
#include <stddef.h>

struct terminfo {
    int width, height;      /* for a line that does not know its window's size */
    int color_count;        /* below 8 if it has none */
    bool is_ansi;           /* it takes ANSI sequences */
    bool last_cell_scrolls; /* writing at the bottom right would scroll the screen */
};

enum capability {
    CAP_MOVE, /* to a row and a column */
    CAP_MOVE_RIGHT,
    CAP_CLEAR,
    CAP_CLEAR_ROW_END,
    CAP_PLAIN,
    CAP_BOLD,
    CAP_DIM,
    CAP_REVERSE,
    CAP_FOREGROUND,
    CAP_SHOW_CURSOR,
    CAP_HIDE_CURSOR,
    CAP_ENTER_SCREEN,
    CAP_LEAVE_SCREEN,
    CAP_COUNT
};

/* Looks up TERM, or a common terminal if this host does not know that, as is usual over ssh.
 * Returns NULL, or why no terminal will do. */
const char *terminfo_open(struct terminfo *terminfo);
void terminfo_close(void);

/* These are false, and write nothing, if the terminal lacks the capability. */
bool output_capability(enum capability capability);
bool output_capability_with(enum capability capability, int first, int second);

void output_text(const char *text);

/* Bytes written since the program began, buffered ones included. */
double output_total(void);

/* Neither allocates, so the handler of a crash may call them. */
void output_flush(void);
void output_discard(void);

#endif
