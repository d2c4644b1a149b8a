/* The editor's changes to a document. Each rewrites as little text as it can, and has the library
 * read the result. On failure nothing has changed, and the problem is in the reader's own words. */
#ifndef TUI_EDITS_H
#define TUI_EDITS_H

#include "document.h"
#include "handles.h"

/* Takes a handle to a point; with `whole`, its statement's other points go along. */
bool edit_move(struct document *document, const struct handle *handle, phys2d_vec to, bool whole,
               bool merge, struct problem *problem);

/* Repeats a handle's statement on the next line, where the same defaults hold, with that handle at
 * another point. The copy has a name of its own, so no other body is numbered afresh. */
bool edit_copy(struct document *document, const struct handle *handle, phys2d_vec to,
               struct problem *problem);

/* Takes what was typed over a line's statement: a whole statement, or some options. */
bool edit_restate(struct document *document, size_t line, const char *typed,
                  struct problem *problem);

/* Adds one line or several, as one change: each at the end, or in place of the statement of its
 * kind if a level has only one. */
bool edit_add(struct document *document, const char *lines, struct problem *problem);

/* Gives a line's statement some options and adds another at the end, as one change. */
bool edit_amend_and_add(struct document *document, size_t line, const char *options,
                        const char *statement, struct problem *problem);

/* Writes a map out as one statement for each of its bodies, so that they can be edited. One undo
 * takes back both this and the next change. */
bool edit_unpack_map(struct document *document, phys2d_origin map, struct problem *problem);

#endif
