/* Bringing the broad phase of searches (world/proxies.h) up to date. */
#ifndef P2_REFRESH_H
#define P2_REFRESH_H

#include "world/world.h"

/* The work is in proportion to what has changed since the last call. False means out of memory, and
 * the next call then starts afresh. */
bool p2_refresh_proxies(const phys2d_world *seen);

#endif
