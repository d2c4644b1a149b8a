/* The first pass over a level. It finds what must be known before any body is added: the world's
 * settings, the counts that have limits, and the names that are taken. */
#ifndef P2_PRESCAN_H
#define P2_PRESCAN_H

#include "level/read/reader.h"

void p2_prescan_line(struct p2_reader *reader);

/* Makes the level's world, as the first pass found it. False if out of memory. */
bool p2_make_world(struct p2_reader *reader);

#endif
