/* How many columns text takes, and which characters may be shown. All text in the program is UTF-8,
 * whatever the locale. */
#ifndef TUI_TEXT_WIDTH_H
#define TUI_TEXT_WIDTH_H

#include "base/utf8.h"

/* The character itself; `↵` for a line end; `?` for another control, or if the locale lacks it. */
uint32_t showable(uint32_t code);

/* Columns that a character takes once it is showable, and the same for at most `size` bytes. */
int character_width(uint32_t code);
int text_width(const char *text, size_t size);

#endif
