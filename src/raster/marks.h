/* What tells a joint, a belt, a bumper, a hoop or an attractor in line art. */
#ifndef P2_MARKS_H
#define P2_MARKS_H

#include "raster/canvas.h"

/* Draws those of the body in a slot, if it has any, in the ink of the pen that drew the body. */
void p2_draw_marks(const struct p2_pen *pen, const phys2d_world *world, uint32_t slot);

#endif
