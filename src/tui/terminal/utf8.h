/* UTF-8, which all text in the program is, whatever the locale. */
#ifndef TUI_UTF8_H
#define TUI_UTF8_H

#include <stddef.h>
#include <stdint.h>

enum { UTF8_LONGEST = 4 };

/* How many bytes the character that starts with this one has; 1 if none starts so. */
size_t utf8_size(unsigned char first);

/* Reads the character at *text and moves past it. A stray byte reads as Latin-1. */
uint32_t utf8_next(const char **text);

/* Writes a character and a NUL, and returns the bytes before the NUL. */
size_t utf8_write(uint32_t code, char bytes[UTF8_LONGEST + 1]);

/* The start of the character before an offset above 0. */
size_t utf8_before(const char *text, size_t offset);

/* The character itself, or `?` if it is a control or the locale cannot show it. */
uint32_t utf8_showable(uint32_t code);

/* Columns that a character takes once it is showable, and the same for at most `size` bytes. */
int utf8_columns(uint32_t code);
int utf8_width(const char *text, size_t size);

#endif
