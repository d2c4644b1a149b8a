/* Carrying counters from a level that was won into the next. */
#ifndef TUI_COUNTERS_H
#define TUI_COUNTERS_H

#include "document.h"

/* Makes the document's level and its text again, with each counter that the earlier level also has
 * starting where that one stands. So a recording holds the values too. The level and the text, for
 * phys2d_text_free, are the caller's; both are left empty if no counter is shared. False if memory
 * runs out. */
bool carry_counters(const struct document *document, const phys2d_level *earlier,
                    phys2d_level **level, phys2d_text *text);

#endif
