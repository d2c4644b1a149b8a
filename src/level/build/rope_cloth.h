/* Ropes and cloth, as meshes of knots joined by links. */
#ifndef P2_ROPE_CLOTH_H
#define P2_ROPE_CLOTH_H

#include "level/build/spawn.h"

/* Each is false after reporting why, and may then have added some of its bodies. */
bool p2_spawn_rope(const struct p2_spawner *spawner);
bool p2_spawn_cloth(const struct p2_spawner *spawner);

#endif
