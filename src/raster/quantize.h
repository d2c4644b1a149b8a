/* Reducing the pixels of a cell in a solid picture to a block glyph and two colours. */
#ifndef P2_QUANTIZE_H
#define P2_QUANTIZE_H

#include "raster/canvas.h"

phys2d_cell p2_quantize_cell(const phys2d_canvas *canvas, int column, int row);

/* The block glyph that covers the dots of a cell that are not empty. */
uint32_t p2_silhouette_of(const phys2d_canvas *canvas, int column, int row);

#endif
