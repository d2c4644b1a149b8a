/* phys2d: a 2D collision simulator. The manual is phys2d(3). */
#ifndef PHYS2D_PHYS2D_H
#define PHYS2D_PHYS2D_H

#include <phys2d/base.h>
#include <phys2d/body.h>
#include <phys2d/game.h>
#include <phys2d/level.h>
#include <phys2d/measure.h>
#include <phys2d/query.h>
#include <phys2d/raster.h>
#include <phys2d/text.h>
#include <phys2d/world.h>

#endif
