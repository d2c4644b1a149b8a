/* Which characters the terminal can draw. No query tells, so this goes by the locale and the
 * terminal's name, as chafa and notcurses do. */
#ifndef TUI_GLYPHS_H
#define TUI_GLYPHS_H

#include "tui/basics.h"

/* Sets the locale, and returns true if it is UTF-8. With `insist`, it tries for UTF-8 even though
 * the environment does not name it. */
bool glyphs_set_locale(bool insist);

/* The finest glyphs for a UTF-8 terminal. The name is the one that it reported, or empty. */
phys2d_glyphs glyphs_finest(const char *name, int colors);

static inline bool is_solid(phys2d_glyphs glyphs)
{
    return glyphs >= PHYS2D_HALVES;
}

bool is_linux_console(void);

#endif
