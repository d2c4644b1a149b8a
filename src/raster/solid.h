/* Drawing the shapes of bodies into the pixels of a solid picture. */
#ifndef P2_SOLID_H
#define P2_SOLID_H

#include <phys2d/raster.h>

void p2_draw_solid_world(phys2d_canvas *canvas, const phys2d_world *world, phys2d_id selected);

/* Draws a body, which must exist, in one colour over whatever is there. */
void p2_draw_solid_body(phys2d_canvas *canvas, const phys2d_world *world, phys2d_id id,
                        uint8_t color);

#endif
