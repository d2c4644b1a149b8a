/* The paths that bodies take from an event on. */
#ifndef P2_NEW_PATHS_H
#define P2_NEW_PATHS_H

#include "impacts/loop.h"

/* Gives a body a path that lasts as long as it can, once its velocity has changed or its last path
 * has run out. */
void p2_renew_path(struct p2_loop *loop, uint32_t body);

/* Makes the cluster's changes to the paths alone, and not to the true velocities. */
void p2_deflect_paths(struct p2_loop *loop);

/* Makes them to both. */
void p2_change_velocities(struct p2_loop *loop);

/* Then keeps the cluster's meetings from closing again. */
void p2_stop_closing(struct p2_loop *loop, const struct p2_meeting *meetings, bool may_rest);

#endif
