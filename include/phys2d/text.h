/* The text of a level: loading it, and changing one line while all else stays as it was typed.
 * Lines count from 1 and end with LF, CR LF or CR. */
#ifndef PHYS2D_TEXT_H
#define PHYS2D_TEXT_H

#include <phys2d/base.h>

#include <stdio.h>

#define PHYS2D_MAX_TEXT 400000000 /* bytes in a level */
#define PHYS2D_NUMBER_SIZE 32     /* bytes that hold any number and a NUL */

#ifdef __cplusplus
extern "C" {
#endif

/* Frozen: this is passed by value. Text that a call fills in is followed by a NUL, and is the
 * caller's, to release with phys2d_text_free. Text given to a call may lie anywhere. */
typedef struct phys2d_text {
    const char *bytes;
    size_t size;
} phys2d_text;

/* Reads a stream to its end. UTF-16 becomes UTF-8; any other text is kept byte for byte. It stops
 * early at bytes that no text holds, which phys2d_level_read then reports.
 * Fails with PHYS2D_ERR_IO (errno says why), PHYS2D_ERR_LIMIT or PHYS2D_ERR_MEMORY. */
PHYS2D_API phys2d_status phys2d_text_load(FILE *stream, phys2d_text *text);

/* Releases text and leaves it empty. Empty text is allowed. */
PHYS2D_API void phys2d_text_free(phys2d_text *text);

/* The calls below make new text. They fail with PHYS2D_ERR_RANGE if there is no such line, or with
 * PHYS2D_ERR_MEMORY. Whether the result is a good level, only phys2d_level_read says. */

/* The statement on a line, without indentation or comment, as UTF-8 that is safe to show. */
PHYS2D_API phys2d_status phys2d_text_statement(phys2d_text text, size_t line,
                                               phys2d_text *statement);

/* Puts another statement on a line, and keeps its indentation and comment. An empty statement
 * removes the line, unless it has a comment. Line 0 adds a line at the end. */
PHYS2D_API phys2d_status phys2d_text_replace(phys2d_text text, size_t line, const char *statement,
                                             phys2d_text *result);

/* Changes part of the statement on a line. Numbers at the start of `words` replace all of its
 * numbers; each option replaces the one of that name, or is added: "3 4", "mass=2 fixed=off". */
PHYS2D_API phys2d_status phys2d_text_amend(phys2d_text text, size_t line, const char *words,
                                           phys2d_text *result);

/* Writes the shortest decimal that reads back as the same double, in any locale, and a NUL.
 * Returns its length. */
PHYS2D_API size_t phys2d_number_write(double number, char digits[PHYS2D_NUMBER_SIZE]);

/* Reads a number as a level spells it, correctly rounded, in any locale.
 * Fails with PHYS2D_ERR_RANGE unless the whole word is one finite number. */
PHYS2D_API phys2d_status phys2d_number_read(const char *word, double *number);

#ifdef __cplusplus
}
#endif

#endif
