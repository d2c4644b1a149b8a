/* Refusing a body that is laid within a filled polygon. */
#ifndef P2_BURIED_H
#define P2_BURIED_H

#include "level/level.h"
#include "level/report.h"

void p2_check_buried(const phys2d_level *level, struct p2_report *report);

#endif
