/* A link may never cross another link or an obstacle, so a level may not start with one that does.
 * Candidates come from an AABB tree, and the test of segments is exact. */
#ifndef P2_CROSSED_LINKS_H
#define P2_CROSSED_LINKS_H

#include "level/level.h"
#include "level/report.h"

/* Reports links that are laid across each other, or across an obstacle. */
void p2_check_crossed_links(const phys2d_level *level, struct p2_report *report);

#endif
