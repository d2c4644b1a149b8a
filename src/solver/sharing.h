/* Sharing the contacts out among the solver's sets. */
#ifndef P2_SHARING_H
#define P2_SHARING_H

#include "solver/groups.h"

/* Gives each contact a lane, and each set its lanes in the order of their contacts. Each set also
 * gets a count of the stand-ins that it may need. False if out of memory. */
bool p2_share_out_contacts(struct p2_solver *solver);

#endif
