/* The little that the editor must know about a level's text. The library does the reading. */
#ifndef TUI_STATEMENTS_H
#define TUI_STATEMENTS_H

#include "tui/basics.h"

/* Text made here is released with text_drop. Its bytes are NULL if memory ran out. */
phys2d_text text_copy(phys2d_text text);

/* Puts whole lines in place of `count` lines from `first` on. */
phys2d_text text_splice(phys2d_text text, size_t first, size_t count, const char *lines);

void text_drop(phys2d_text *text);
bool same_text(phys2d_text a, phys2d_text b);

/* Prints lines, from first to last, as comments. */
void text_print_commented(FILE *out, phys2d_text text, size_t first, size_t last);

/* A walk over a text's lines:
 *     for (struct line_walk walk = lines_of(text); walk_on(&walk);) */
struct line_walk {
    size_t line;       /* from 1 */
    const char *start; /* of that line, which the functions below take for a statement */
    const char *end;   /* of the text */
};

struct line_walk lines_of(phys2d_text text);
bool walk_on(struct line_walk *walk);

size_t line_count(phys2d_text text);

/* Copies a statement's next word, cut if it is long, and returns what follows it. The word is empty
 * at a comment or the end of the line. */
const char *take_word(const char *text, char *word, size_t size);

/* The first line whose statement starts with a keyword, or 0. */
size_t statement_find(phys2d_text text, const char *keyword);

/* Stores the statement on a line. False, storing "", if there is none or it is too long. */
bool statement_on(phys2d_text text, size_t line, char *statement, size_t size);

bool statement_is(const char *statement, const char *keyword);
bool statement_is_among(const char *statement, const char *const *keywords, size_t count);

/* With any value, or none. */
bool statement_has_option(const char *statement, const char *option);

bool starts_with_number(const char *words);

/* True for "ball 3 4", but not for "3 4", "fixed" or "mass=2". */
bool statement_has_keyword(const char *statement);

/* True for a link or a joint. */
bool statement_joins(const char *statement);

/* True for a rule, a timed action, a counter, a plot or a label. */
bool statement_is_bodiless(const char *statement);

/* A move of some of a statement's points, which takes `from` exactly to `to`. */
struct shift {
    size_t first, count;
    phys2d_vec from, to;
};

phys2d_vec shifted(phys2d_vec point, struct shift shift);

/* Prints a statement's numbers after a shift. Those that it leaves alone stay as typed. */
void statement_print_shifted(FILE *out, const char *statement, struct shift shift);

/* Prints " X Y", or with a prefix such as " pivot=", "X,Y" after it. */
void print_point(FILE *out, const char *prefix, phys2d_vec point);

#endif
