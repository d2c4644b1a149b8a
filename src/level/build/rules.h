/* Reading rules and counters into the script. */
#ifndef P2_BUILD_RULES_H
#define P2_BUILD_RULES_H

#include "level/read/reader.h"

/* These two come with the bodies, so that any later line can name what they declare. The second
 * declares the group that a rule's action adds to, if it adds bodies. */
void p2_declare_counter(struct p2_reader *reader);
void p2_declare_group(struct p2_reader *reader);

void p2_build_rule(struct p2_reader *reader);

/* Makes each group's numbers begin above those of the members that the text lays itself. */
void p2_skip_taken_numbers(phys2d_level *level);

#endif
