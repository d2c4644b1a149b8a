/* How much detail the link can carry. The picture drops a level while frames are cut short, and
 * regains one after the link has kept up for a while. That while doubles each time, so a link that
 * is just fast enough for one level does not flicker between two. */
#ifndef TUI_CONGESTION_H
#define TUI_CONGESTION_H

#include "tui/basics.h"

/* A zeroed one has full detail. */
struct congestion {
    phys2d_detail detail;
    double lag;     /* s: rises while frames are cut short, and falls while they are whole */
    int recoveries; /* how many times detail has come back */
};

/* Notes whether the last frame was sent whole. Returns true if that costs a level of detail. */
bool congestion_update(struct congestion *congestion, bool was_whole, double frame_time);

#endif
