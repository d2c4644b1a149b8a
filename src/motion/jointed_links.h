/* Links are solved before joints, so a light ball that has both gives way between them, and a heavy
 * load that swings on the link gains or loses energy. A lone rigid link at a jointed ball is
 * therefore solved in that ball's mechanism, unless it has a strength. It gets a joint's working
 * copy, after those of the world's joints, and is still a link for collisions and impacts. */
#ifndef P2_JOINTED_LINKS_H
#define P2_JOINTED_LINKS_H

#include "motion/bodies.h"

/* Fills `lone_links`, once the links are loaded, and sets `is_joint` for those that are to be
 * solved so now. It counts those. The list also has any link that was solved so in the last tick.
 * False if out of memory. */
bool p2_choose_jointed_links(struct p2_bodies *bodies, size_t *count);

/* Whether it would choose the same again. */
bool p2_jointed_links_hold(const struct p2_bodies *bodies);

/* The joint that stands for a link. */
struct p2_joint p2_joint_for_link(const struct p2_link *link);

/* Takes the pull of each link that has just left a mechanism out of that mechanism's warm start,
 * once the joints are loaded. */
void p2_release_jointed_links(const struct p2_bodies *bodies);

/* Gives those links their joints' loads, once the links are committed. */
void p2_commit_jointed_links(const struct p2_bodies *bodies);

#endif
