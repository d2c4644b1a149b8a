/* The later passes over a level, in which each line takes effect. */
#ifndef P2_BUILD_H
#define P2_BUILD_H

#include "level/read/reader.h"

void p2_build_line(struct p2_reader *reader);

#endif
