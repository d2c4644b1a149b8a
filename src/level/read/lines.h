/* A level's text, line by line. */
#ifndef P2_LINES_H
#define P2_LINES_H

#include "level/span.h"

struct p2_lines {
    struct p2_span line; /* the present one, without its ending */
    size_t number;       /* from 1 */
    struct p2_span rest;
    const char *next_feed, *next_return; /* remembered, so that neither is sought twice */
};

/* Starts before the first line, and after any byte order mark. */
struct p2_lines p2_lines_of(phys2d_text text);

/* False after the last line. */
bool p2_next_line(struct p2_lines *lines);

/* If the text is UTF-16, stores it as UTF-8 in *converted, to be freed, and points *text there.
 * Fails with PHYS2D_ERR_MEMORY. */
phys2d_status p2_text_to_utf8(phys2d_text *text, phys2d_text *converted);

#endif
