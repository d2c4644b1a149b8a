/* Keeping what names mean. Bodies with no name are numbered in file order, so deleting or naming
 * one hands its number to the next, and the reader would see nothing wrong. */
#ifndef TUI_NAMES_H
#define TUI_NAMES_H

#include "document.h"

/* The body of that name, or the first of the grid, rope, cloth or map; else the zero id. */
phys2d_id first_named(const phys2d_level *level, const char *name);

/* Removes the statement on a line, and those that cannot stand without it. Stores how many those
 * were. A body that the rest name by its number has that name written out. On failure nothing has
 * changed. */
bool remove_statement(struct document *document, size_t line, size_t *dependents,
                      struct problem *problem);

/* False if a name would mean another body in a changed text, whose lines have kept their numbers.
 * A text that is no good level passes, for the reader to refuse. */
bool names_hold(const struct document *document, phys2d_text text, struct problem *problem);

#endif
