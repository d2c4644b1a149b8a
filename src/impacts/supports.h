/* A path from the solver has the force of a body's support in its acceleration. That force must not
 * go on pushing a body that has been struck away from it, since that adds energy. */
#ifndef P2_SUPPORTS_H
#define P2_SUPPORTS_H

#include "impacts/loop.h"

/* For a member that has just taken its change of velocity. It puts the body in flight, or weakens
 * the force if the body would fall back before its next path, so that the hop ends just then.
 * Returns whether it did the first. */
bool p2_release_support(const struct p2_loop *loop, const struct p2_cluster_member *member);

#endif
