/* A joint's points are written in world coordinates, so they must be rewritten as bodies move. */
#ifndef TUI_ANCHORS_H
#define TUI_ANCHORS_H

#include "document.h"
#include "handles.h"

/* Changes *text, the library's own, in which a handle has moved: the pins of the hinges whose A it
 * bears go along, and so do the ends of links. Unless the whole body moves, only those that lie on
 * the handle do. False if memory runs out. */
bool anchors_follow(const struct document *document, const struct handle *handle, phys2d_vec to,
                    bool whole, phys2d_text *text);

#endif
