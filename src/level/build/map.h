/* Turning the picture of a map into balls and segments. */
#ifndef P2_MAP_H
#define P2_MAP_H

#include "level/build/picture.h"

/* Adds the bodies of a measured picture. Stores the id of its @ in *player, if it has one. */
bool p2_spawn_map(const struct p2_spawner *spawner, struct p2_picture *picture,
                  struct p2_namer *namer, phys2d_id *player);

#endif
