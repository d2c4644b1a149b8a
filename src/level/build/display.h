/* Reading what a level shows and never simulates: labels, plots, the view and the next level. */
#ifndef P2_DISPLAY_H
#define P2_DISPLAY_H

#include "level/read/reader.h"

void p2_build_display(struct p2_reader *reader);

#endif
