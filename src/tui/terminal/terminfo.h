/* What terminfo knows of the terminal. It has a file to itself because <term.h> makes macros of
 * everyday words, such as `columns` and `lines`. */
#ifndef TUI_TERMINFO_H
#define TUI_TERMINFO_H

#include <stdbool.h>
#include <stddef.h>

/* Stores the name to start curses with: TERM, or a common one if this host does not know that,
 * as is usual over ssh. Returns NULL, or why no terminal will do. */
const char *terminfo_choose(const char **name);

/* The rest are for after curses has started. */

/* True if it takes ANSI sequences. */
bool terminfo_is_ansi(void);

/* Writes what leaves the alternate screen, with a plain ink and a visible cursor. */
void terminfo_reset_sequence(char *text, size_t size);

/* Keeps curses from resetting the palette, which the user may have set and we never touch. */
void terminfo_spare_palette(void);

#endif
