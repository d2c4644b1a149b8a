/* Writing an animation as SVG on white. It moves by SMIL, which needs no script and so plays in an
 * <img> element. */
#ifndef BATCH_SVG_H
#define BATCH_SVG_H

#include "batch/animation.h"

#include <phys2d/game.h>

/* `interval` is the seconds between frames. The level gives the title, description and labels. */
void svg_write(struct buffer *file, struct animation *animation, double interval,
               const phys2d_level *level);

#endif
